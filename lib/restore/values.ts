// `--pointer` and `--fields`: one value of JSON as it is written, or several, one a line with its pointer.
import { toBytes } from '../base/bytes.ts';
import { decode } from '../base/decode.ts';
import { badOption } from '../base/errors.ts';
import { countUpTo } from '../base/lists.ts';
import { counted } from '../base/text.ts';
import { pointerLabel, pointerTo } from '../engine/print/markers.ts';
import { rootOf, type Scan, SEQUENCE, scanJson, scanLines } from '../engine/read/json/layout.ts';
import { compactly, hiddenIn, hiddenInRecord, recordsUnder } from '../engine/read/json/projection.ts';
import { keyOf, unescaped } from '../engine/read/json/scan.ts';
import type { Rereadable, RestoreCall } from './contract.ts';
import { readBytes } from './segments.ts';
import type { PointerSelection } from './selection.ts';

/** The original is held as one string, and this is about the longest that Node allows. */
const MOST_BYTES = 500 * 2 ** 20;
const ROWS_A_PART = 1000;

export async function valuesOf(
  source: Rereadable,
  { path, fields }: PointerSelection,
  { spell }: RestoreCall,
): Promise<{ readonly parts: Iterable<Uint8Array>; readonly isValue: boolean }> {
  const refuse = (why: string, option = path ? 'pointer' : 'fields'): never => {
    throw badOption(`${spell(option)} ${why}`, option);
  };
  if (source.size > MOST_BYTES) refuse(`needs an original of at most ${MOST_BYTES} bytes`);
  const scan =
    scanOf(decode(await readBytes(source))) ?? refuse('needs JSON or JSON Lines, and the original is neither');
  const walk = walkerOf(scan);
  const { found, hasWildcard, lastFound } = walk.follow(path ?? []);
  const isOfLines = rootOf(scan).members ? '; it is JSON Lines, so start with the index of a record, from /0' : '';
  const [first = refuse(`names no value in the original${isOfLines || hintAt(scan, lastFound)}`)] = found;
  if (!fields && !hasWildcard)
    return { parts: [toBytes(scan.text.slice(scan.tape.valueStart(first), scan.tape.end(first)))], isValue: true };

  const isRecord = (id: number): boolean => id !== SEQUENCE && scan.text[scan.tape.valueStart(id)] === '{';
  const areRecords = !fields || (path?.length && found.some((id) => isRecord(id) && hiddenIn(scan, id, fields)));
  const records = areRecords ? found : found.flatMap((id) => recordsUnder(scan, id, fields));
  if (records.length === 0) refuse('names no field of any record', 'fields');
  function* parts(): Generator<Uint8Array> {
    for (let at = 0; at < records.length; at += ROWS_A_PART) {
      const rowOf = (id: number): string =>
        `${pointerLabel(walk.pointerOf(id))}${compactly(scan, id, fields && hiddenInRecord(scan, id, fields))}\n`;
      yield toBytes(
        records
          .slice(at, at + ROWS_A_PART)
          .map(rowOf)
          .join(''),
      );
    }
    if (scan.texts.size > 0)
      yield toBytes(
        `[trc: ${counted(scan.texts.size, 'line')} of the original ${scan.texts.size > 1 ? 'are' : 'is'} not JSON]\n`,
      );
    if (scan.isCutOff) yield toBytes('[trc: the JSON breaks off]\n');
  }
  return { parts: parts(), isValue: false };
}

/** What the value holds at which a pointer went astray. */
function hintAt({ text, tape }: Scan, id: number): string {
  const members = tape.membersOf(id);
  if (text[tape.valueStart(id)] === '[') return `; the list there has ${counted(members.length, 'item')}, from 0`;
  const needsEscapes = members.some((member) => /[/~]/.test(keyOf(text, tape, member)));
  return needsEscapes ? '; inside a key, write / as ~1 and ~ as ~0' : '';
}

/** Records that are mere numbers or strings are JSON Lines too, if nothing else stands among them. */
function scanOf(text: string): Scan | undefined {
  const scan = scanJson(text, () => {});
  if (scan) return scan;
  const lines = scanLines(text, () => {});
  return lines.texts.size === 0 && lines.tape.length > 1 ? lines : undefined;
}

/** Goes from a pointer to its values, and back. */
function walkerOf(scan: Scan): {
  follow(path: readonly string[]): { found: readonly number[]; hasWildcard: boolean; lastFound: number };
  pointerOf(id: number): string;
} {
  const { text, tape } = scan;
  const root = rootOf(scan);
  const known = new Map<number, readonly number[]>(root.members && [[SEQUENCE, root.members]]);
  const membersOf = (id: number): readonly number[] => known.get(id) ?? tape.membersOf(id);
  const stepTo = (id: number, index: number): string => unescaped(keyOf(text, tape, id) || `"${index}"`);
  return {
    follow(path) {
      let [found, hasWildcard, lastFound] = [[root.id], false, root.id];
      for (const step of path) {
        lastFound = found[0] ?? lastFound;
        // Of a repeated key the last wins, as in `JSON.parse`.
        const named = found.flatMap(
          (id) => membersOf(id).findLast((member, index) => stepTo(member, index) === step) ?? [],
        );
        // A `*` is a key where the original has such a key, and otherwise stands for every member.
        const isWildcard: boolean = step === '*' && (hasWildcard || named.length === 0);
        found = isWildcard ? found.flatMap(membersOf) : named;
        hasWildcard ||= isWildcard;
      }
      return { found, hasWildcard, lastFound };
    },
    pointerOf(target) {
      const steps: string[] = [];
      for (let id = root.id; id !== target; ) {
        const members = membersOf(id);
        known.set(id, members);
        const index = countUpTo(members, (member) => member <= target) - 1;
        id = members[index] as number;
        steps.push(stepTo(id, index));
      }
      return pointerTo(steps);
    },
  };
}
