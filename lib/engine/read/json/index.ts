// JSON as a tree. The text is never parsed into objects, so all that is kept is copied as it is written.
import { firstOfEach, present, sumOf } from '../../../base/lists.ts';
import { memoized, once } from '../../../base/memo.ts';
import { counted, countLineEnds, type Span } from '../../../base/text.ts';
import { type Options, USUAL } from '../../contract.ts';
import { actionFor, type Lines } from '../../input/lines.ts';
import type { Failure, Tree } from '../../tree.ts';
import { failedRecordsIn, TOO_MANY_FAILURES } from '../failed.ts';
import { THINNED } from '../lines.ts';
import { type Field, fieldsOf } from './fields.ts';
import { byInterest } from './interest.ts';
import { rootOf, type Scan, SEQUENCE } from './layout.ts';
import { MARK, Node } from './node.ts';
import { hiddenInRecord, recordsUnder } from './projection.ts';
import { causeOf, essentialsOf, explanationOf, messageOf, namesOf, ownerOf, statusOf, summaryOf } from './records.ts';

export interface Json extends Tree<Node> {
  readonly root: Node;
  /** How many values there are, hidden fields aside. */
  readonly values: number;
  readonly hiddenValues: number;
  /** The number of the input's line that holds an offset, and how many lines there are. */
  lineOf(offset: number): number;
  totalLines(): number;
  /** Some records are not held, so the others cannot be named by their index. */
  readonly isThinned: boolean;
}

/** Each node takes a few hundred bytes, so a huge budget must not admit millions. */
const MOST_LISTED = 500_000;
/** Lines are counted once for each block of this size. */
const BLOCK_CHARS = 2048;
/** Up to this size a container costs hardly more whole than its marker does. */
const TINY_CHARS = 60;
const SHORT_ARRAY = { items: 30, chars: 900, share: 1 / 4 };
/** The share of a budget up to which a record of JSON Lines comes whole. */
const WHOLE_LINE_SHARE = 1 / 7;
/** Of the values that say that one record failed, so many come with it. */
const MOST_SIGNS = 3;
/** An answer's links and blanks are worth less than this, and come only with the whole of it. */
const LEAST_OF_DETAIL = 0.12;

/** `thinned` are the lines that the text was joined from, if it is not the whole input. `--fields` hides none of `unhidden`. */
export function readJson(scan: Scan, options: Options, thinned?: Lines, unhidden: readonly Span[] = []): Json {
  const { text, tape, layout } = scan;
  const { marks, kept, notes, hiddenValues } = marksOf(scan, options, unhidden);
  const { all: columns, ...fields } = fieldsOf(scan, marks, options.checkTime);
  const source = { ...scan, marks, fields, mostListed: Math.min(Math.ceil(options.largestBudget / 2), MOST_LISTED) };
  const root = new Node(source, layout === 'document' ? SEQUENCE + 1 : SEQUENCE);
  const at = (offset: number): Node | undefined => root.at(offset);

  const failed = failedRecordsIn(columns, at, ownerOf);
  const failures = failuresOf(failed.records);
  const linesBefore = [0];
  const lineOf = (offset: number): number => {
    const between = (block: number, end: number): number =>
      (linesBefore[block] as number) + countLineEnds(text.slice(block * BLOCK_CHARS, end));
    const block = Math.floor(offset / BLOCK_CHARS);
    while (linesBefore.length <= block)
      linesBefore.push(between(linesBefore.length - 1, linesBefore.length * BLOCK_CHARS));
    const index = between(block, offset);
    return thinned?.lines[index]?.number ?? index + 1;
  };
  const isIndivisible = (node: Node, budget: number): boolean =>
    node.parent?.kind === 'lines'
      ? node.size <= Math.min(options.maxLineChars ?? USUAL.lineChars, WHOLE_LINE_SHARE * budget)
      : comesWhole(node, budget);
  return {
    options,
    root,
    columns,
    values: tape.length - Number(layout === 'document') - hiddenValues,
    hiddenValues,
    isThinned: thinned !== undefined,
    lineOf,
    totalLines: () => thinned?.totalLines ?? lineOf(text.length - 1),
    notes: [...(thinned?.notes ?? []), ...notes],
    limits: present(thinned && THINNED, failed.hasMore && TOO_MANY_FAILURES),
    pinned: present(...kept.slice(0, source.mostListed).map((id) => at(tape.start(id)))),
    failures: [...failures.values()],
    hasMoreFailures: failed.hasMore,
    text: () => text,
    at,
    // A value never appears without the name and status of each record around it, nor a record without its failure.
    needs(node, budget) {
      const owner = ownerOf(node);
      const needed: Node[] = [];
      for (const outer of node.path) {
        if (isIndivisible(outer, budget)) return [...needed, ...outer.whole];
        const failure = outer === owner && outer.isItem ? failures.get(outer) : undefined;
        const names = outer.isItem ? namesOf(outer).slice(0, outer === owner && !failure ? 2 : 1) : [];
        const others = present(outer.isItem && statusOf(outer), outer.parent?.kind === 'lines' && messageOf(outer));
        needed.push(
          outer,
          ...[...names, ...others, ...(failure?.whole() ?? [])].flatMap(({ path }) => path.slice(outer.depth + 1)),
        );
      }
      return needed;
    },
    recordOf,
    spansOf: (record) =>
      isSelfContained(record)
        ? [record]
        : [{ start: record.start, end: record.start + record.key.length }, ...ownFieldsOf(record)],
    emphasisOf: ({ field, isItem, key }) =>
      field.meaning === 'name' || field.writing === 'title' || (isItem && key !== '') ? 'name' : 'text',
    // A test is also known by the name of its suite, and a value by the keys above it.
    headingsOf: ({ parent }) =>
      (parent?.path ?? []).flatMap((outer) => [
        outer.key,
        ...(outer.isItem ? namesOf(outer).map(({ value }) => value) : []),
      ]),
    summaryOf,
    wholeOf: (record, budget) => (record.isWithin(4 * budget) ? record.whole : []),
    detailsOf: (record, near, budget) =>
      byInterest(
        [...near, record].map((node) => ({ node, worth: 1 })),
        LEAST_OF_DETAIL,
        budget,
        options,
      ),
  };
}

/** Applies `--fields`, `--keep` and `--drop`. */
function marksOf(
  scan: Scan,
  options: Options,
  unhidden: readonly Span[],
): { marks?: Uint8Array; kept: number[]; notes: string[]; hiddenValues: number } {
  const { text, tape, layout, texts, isCutOff } = scan;
  const { fields, keep, drop } = options;
  const notes = present(layout === 'parts' && `JSON ${isCutOff ? 'that breaks off' : 'in parts'}, in an array`);
  const kept: number[] = [];
  if (!fields && keep.length + drop.length === 0) return { kept, notes, hiddenValues: 0 };

  const marks = new Uint8Array(tape.length);
  const records = fields ? recordsUnder(scan, rootOf(scan).id, fields) : [];
  const unasked = records.flatMap((id) => hiddenInRecord(scan, id, fields ?? []));
  const holdsOutcome = (id: number): boolean =>
    unhidden.some(({ start }) => tape.start(id) <= start && start < tape.end(id));
  const hiddenOf = (id: number): number[] => (holdsOutcome(id) ? tape.membersOf(id).flatMap(hiddenOf) : [id]);
  const hidden = unhidden.length > 0 ? unasked.flatMap(hiddenOf) : unasked;
  for (const id of hidden) marks[id] = MARK.hidden;
  let dropped = 0;
  // A pattern sees a whole record of JSON Lines, or else one member at a time, up to its bracket if it is a container.
  for (let id = layout === 'document' ? 2 : 1; id < tape.length && keep.length + drop.length > 0; ) {
    const isOpened = layout !== 'lines' && !texts.has(id) && '{['.includes(text[tape.valueStart(id)] as string);
    const action = marks[id]
      ? undefined
      : actionFor(text.slice(tape.start(id), isOpened ? tape.valueStart(id) + 1 : tape.end(id)), options);
    if (action === 'keep') kept.push(id);
    if (action === 'drop') [marks[id], dropped] = [MARK.dropped, dropped + 1];
    id = isOpened && !marks[id] ? id + 1 : tape.next(id);
  }
  if (dropped > 0) notes.unshift(`${counted(dropped, layout === 'lines' ? 'line' : 'value')} dropped`);
  if (fields)
    notes.push(fieldsNote(fields, records.length > 0) + (unasked.some(holdsOutcome) ? ' and the outcome' : ''));
  return { marks, kept, notes, hiddenValues: sumOf(hidden, (id) => tape.next(id) - id) };
}

/** A name that could pass for part of the header is only counted. */
function fieldsNote(fields: readonly string[], isFound: boolean): string {
  const names = fields.join(',');
  const named = /^[\p{L}\p{N}_.,@$-]{1,80}$/u.test(names) ? `the fields ${names}` : counted(fields.length, 'field');
  return isFound ? `only ${named}` : `no record has ${named}`;
}

function failuresOf(records: ReadonlyMap<Node, readonly Node[]>): Map<Node, Failure<Node>> {
  const failures = new Map<Node, Failure<Node>>();
  const parents = new Set([...records.keys()].flatMap(({ parent }) => parent?.path ?? []));
  const seenLines = new Set<string>();
  for (const [record, all] of records) {
    // A suite that only says that it failed is no failure beside its tests.
    if (parents.has(record) && !explanationOf(record)) continue;
    const signs = firstOfEach(all, ({ written }) => written).slice(0, MOST_SIGNS);
    const message = signs[0] as Node;
    const timeless =
      record.parent?.kind === 'lines' &&
      !record.isScalar &&
      record.members.filter(({ field }) => field.meaning !== 'time');
    const isRepeat =
      timeless !== false && seenLines.size === seenLines.add(timeless.map(({ written }) => written).join()).size;
    const whole = once(() => [...new Set([...signs, ...essentialsOf(record)])]);
    failures.set(record, { message, marks: signs, isRepeat, cause: once(() => causeOf(record, message)), whole });
  }
  return failures;
}

/** A tiny container and a short array of scalars are shown all at once or not at all. */
function comesWhole(node: Node, budget: number): boolean {
  if (node.isScalar || node.kind === 'lines') return false;
  if (node.isWithin(TINY_CHARS)) return true;
  const isShort =
    node.kind === 'array' && node.count <= SHORT_ARRAY.items && node.members.every(({ isScalar }) => isScalar);
  return isShort && node.isWithin(Math.min(SHORT_ARRAY.chars, SHORT_ARRAY.share * budget));
}

// What a query takes for one record

/** Up to `small` any container is one, and past `largest` not even an item is. */
const RECORD_CHARS = { small: 600, largest: 2 ** 16 };
/** An item whose lists or maps have this many members each, as a page or a test suite does, is searched by those. */
const MANY = { records: 8, keys: 32 };

function recordOf(node: Node): Node {
  const record = node.path.find(isSelfContained) ?? node;
  // The plain fields of an item say one thing together, even where its lists are searched on their own.
  return record.isScalar && record.parent && hasOwnFields(record.parent) ? record.parent : record;
}

const hasOwnFields = ({ isItem, kind, field }: Node): boolean => isItem && kind === 'object' && !field.isMap;
const ownFieldsOf = (record: Node): Node[] =>
  hasOwnFields(record) ? record.members.filter(({ isScalar }) => isScalar) : [];

function isSelfContained({ id, isScalar, isItem, field, size }: Node): boolean {
  if (isScalar) return true;
  // However short, a list is searched by its records.
  if (id === SEQUENCE || (field.items?.objects && !isItem)) return false;
  return (
    size <= RECORD_CHARS.small ||
    (isItem && size <= RECORD_CHARS.largest && mostRecordsIn(field) < MANY.records * field.count)
  );
}

/** Maps within maps are a tree of named things, as an API's resources, methods and parameters are. */
const mostRecordsIn = memoized(({ items, unnamed, isMap, named }: Field): number => {
  const records = (items?.objects ?? 0) + (isMap ? (unnamed?.objects ?? 0) : 0);
  const below = present(...named.values(), isMap && unnamed).map((field): number => mostRecordsIn(field));
  return Math.max(records, ((unnamed?.count ?? 0) * MANY.records) / MANY.keys, ...below);
});
