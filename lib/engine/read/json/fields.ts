// Sorts the values of JSON into fields, such as every `/orders/N/state`, and counts each field as a column.
import { type Column, type ColumnHead, columnOf } from '../../signals/columns.ts';
import { describesOutcome, type KeyTraits, traitsOfKey } from '../../signals/keys.ts';
import { FILLED } from '../../signals/values.ts';
import { type Scan, SEQUENCE } from './layout.ts';
import { keyOf } from './scan.ts';

/** All the values at one path, with indexes left out. */
export interface Field extends Column, Pick<KeyTraits, 'part' | 'writing'> {
  /** How many of them are objects. */
  readonly objects: number;
  readonly named: ReadonlyMap<string, Field>;
  /** The items of its arrays. */
  readonly items: Field | undefined;
  /** The members of its objects, where those are used as maps or have too many keys. */
  readonly unnamed: Field | undefined;
  readonly isMap: boolean;
  /** The scalars of rows, `[[1, "a"], [2, "b"]]`, by position. */
  readonly cells: readonly Field[];
}

export const DEEPEST_SHOWN = 600;
const MOST = { keys: 128, cells: 32 };
/** An object is a map if most of its members, and at least this many, are of one sort. */
const MAP = { most: 0.8, fewestObjects: 6, fewestArrays: 12, fewestScalars: 30, sharingAKey: 0.6 };

type Head = ColumnHead & KeyTraits & { readonly holdsRows?: boolean };

/** What `--fields` and `--drop` have done to each value. */
export type Marks = Uint8Array | undefined;

export function fieldsOf(scan: Scan, marks: Marks, checkTime: () => void): { root: Field; text: Field; all: Field[] } {
  const { text, tape, texts } = scan;
  const all: Field[] = [];
  const bracketOf = (id: number): string | undefined =>
    texts.size > 0 && texts.has(id) ? undefined : text[tape.valueStart(id)];
  const textOf = (id: number): string => {
    const [start, end] = [tape.valueStart(id), tape.end(id)];
    const first = bracketOf(id);
    if (first === '{') return tape.next(id) > id + 1 ? FILLED.object : '{}';
    if (first === '[') return tape.next(id) > id + 1 ? FILLED.array : '[]';
    return first === '"' ? text.slice(start + 1, end - 1) : text.slice(start, end);
  };

  function fieldOf(ids: readonly number[], head: Head, depth: number): Field {
    if (ids.length > 1000 || all.length % 1000 === 0) checkTime();
    const { byKey, others, items, cells, objects } = sortMembers(
      depth < DEEPEST_SHOWN ? ids : [],
      head.holdsRows === true,
    );
    const pooled = keysOfMap(byKey, objects);
    for (const key of pooled) for (const id of byKey.get(key) ?? []) others.push(id);
    for (const key of pooled) byKey.delete(key);

    const below = (members: number[], own: Partial<Head>): Field =>
      fieldOf(
        members,
        {
          ...traitsOfKey(''),
          key: '',
          inError: head.inError,
          isDormant: head.isDormant,
          records: members.length,
          ...own,
        },
        depth + 1,
      );
    const named = [...byKey].map(([key, members]): [string, Field] => {
      const traits = traitsOfKey(key);
      const isDormant = head.isDormant || traits.isDormant;
      const meaning = isDormant && describesOutcome(traits.meaning) ? 'plain' : traits.meaning;
      return [
        key,
        below(members, {
          ...traits,
          key,
          meaning,
          isDormant,
          inError: head.inError || meaning === 'error',
          records: objects,
        }),
      ];
    });
    const field: Field = {
      ...columnOf(
        head,
        ids.length,
        (nth) => textOf(ids[nth] as number),
        (nth) => tape.start(ids[nth] as number),
      ),
      part: head.part,
      writing: head.writing,
      objects,
      named: new Map(named),
      // Items take their meaning from the key of their array.
      items:
        items.length > 0
          ? below(items, { meaning: head.meaning === 'paging' ? 'plain' : head.meaning, holdsRows: true })
          : undefined,
      unnamed:
        others.length > 0
          ? below(
              others.sort((a, b) => a - b),
              head.meaning === 'error' ? { meaning: 'error' } : {},
            )
          : undefined,
      isMap: pooled.length > 0,
      cells: cells.map((column) => below(column, {})),
    };
    all.push(field);
    return field;
  }

  function sortMembers(ids: readonly number[], holdsRows: boolean) {
    const byKey = new Map<string, number[]>();
    const [others, items, cells]: [number[], number[], number[][]] = [[], [], []];
    // Records repeat their keys in order, so remembering the last one's saves nearly every look-up.
    const lastKeys: [key: string, members: number[]][] = [];
    let objects = 0;
    for (const id of ids) {
      const isObject = bracketOf(id) === '{';
      objects += Number(isObject);
      for (let member = id + 1, at = 0; member < tape.next(id); member = tape.next(member), at += 1) {
        if (marks?.[member]) continue;
        if (!isObject) {
          const isCell =
            holdsRows && at < MOST.cells && tape.next(member) === member + 1 && !'{['.includes(bracketOf(member) ?? '');
          while (isCell && cells.length <= at) cells.push([]);
          (isCell ? (cells[at] as number[]) : items).push(member);
          continue;
        }
        let last = lastKeys[at];
        if (!last || !text.startsWith(last[0], tape.start(member))) {
          const key = keyOf(text, tape, member);
          if (!byKey.has(key) && byKey.size < MOST.keys) byKey.set(key, []);
          last = [key, byKey.get(key) ?? others];
          if (at < MOST.keys) lastKeys[at] = last;
        }
        last[1].push(member);
      }
    }
    return { byKey, others, items, cells, objects };
  }

  /** The keys that are data and no names of fields, so that their members are compared as an array's are. */
  function keysOfMap(byKey: ReadonlyMap<string, readonly number[]>, objects: number): string[] {
    if (byKey.size < MAP.fewestObjects) return [];
    const firstOf = (key: string): number => byKey.get(key)?.[0] as number;
    const keysWith = (test: (bracket: string | undefined, key: string) => boolean, fewest: number): string[] => {
      const keys = [...byKey.keys()].filter((key) => test(bracketOf(firstOf(key)), key));
      return keys.length >= Math.max(fewest, MAP.most * byKey.size) ? keys : [];
    };
    const ofObjects = keysWith((bracket) => bracket === '{', MAP.fewestObjects);
    const inner = sortMembers(ofObjects.map(firstOf), false).byKey;
    if ([...inner.values()].some(({ length }) => length >= MAP.sharingAKey * ofObjects.length)) return ofObjects;
    const ofArrays = keysWith((bracket) => bracket === '[', MAP.fewestArrays);
    if (ofArrays.length > 0) return ofArrays;
    // A key that most objects have is part of a record, however many there are.
    const isOneOff = (key: string): boolean => (byKey.get(key)?.length ?? 0) <= Math.max(1, objects / 4);
    const ofScalars = keysWith(
      (bracket, key) => bracket !== '{' && bracket !== '[' && isOneOff(key),
      MAP.fewestScalars,
    );
    return ofScalars.filter((key) => !['error', 'paging'].includes(traitsOfKey(key).meaning));
  }

  // A bare list of strings is read as messages, and so is plain text.
  const messagesOf = (ids: number[]): Field =>
    fieldOf(ids, { ...traitsOfKey(''), meaning: 'message', key: '', inError: false, records: ids.length }, 0);
  const members = tape.membersOf(SEQUENCE).filter((id) => !marks?.[id]);
  return {
    root: messagesOf(members.filter((id) => !texts.has(id))),
    text: messagesOf(members.filter((id) => texts.has(id))),
    all,
  };
}
