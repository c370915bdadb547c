// `--fields`. The members that were not asked for are overwritten with spaces, so all else keeps its offset and its line.
import { counted } from '../../base/text.ts';
import { keyText, type Member, membersIn, skipSpace, valueEnd } from './scan.ts';

/** How far inside an envelope such as `{"data": {"issues": {"nodes": […]}}}` the records are looked for. */
const DEEPEST_LIST = 6;

type Gap = readonly [start: number, end: number];

/** A document with only `fields` in its records. Nothing, if no record has one of them. The text must be JSON. */
export function projectDocument(text: string, fields: readonly string[]): string | undefined {
  const root = skipSpace(text, 0);
  const holdAField = (records: readonly number[]): boolean => records.some((at) => gapsIn(text, at, fields));
  let records = listedRecords(text, root, holdAField, 0);
  if (records.length === 0 && text[root] === '{') {
    records = holdAField([root]) ? [root] : membersIn(text, root).map(({ start }) => start);
  }
  if (!holdAField(records)) return undefined;
  const gaps = records.flatMap((at) => gapsOfRecord(text, at, fields));
  return withoutGaps(text, gaps);
}

/** One record of JSON Lines with only `fields`, and whether it has any. The text must be JSON. */
export function projectRecord(text: string, fields: readonly string[]): { text: string; hasAny: boolean } {
  const gaps = gapsIn(text, 0, fields);
  return { text: withoutGaps(text, gaps ?? gapsOfRecord(text, 0, fields)), hasAny: gaps !== undefined };
}

/** For the header. A name that could pass for part of the header is only counted. */
export function fieldsNote(fields: readonly string[], isFound: boolean): string {
  const names = fields.join(',');
  const named = /^[\p{L}\p{N}_.,@$-]{1,80}$/u.test(names) ? `the fields ${names}` : counted(fields.length, 'field');
  return isFound ? `only ${named}` : `no record has ${named}`;
}

/** Follows the largest member down to an array. If its items lack the fields they may be pages, with a list each. */
function listedRecords(text: string, at: number, holdAField: (records: number[]) => boolean, depth: number): number[] {
  if (depth > DEEPEST_LIST || (text[at] !== '{' && text[at] !== '[')) return [];
  const members = membersIn(text, at);
  if (text[at] === '{') {
    const largest = members.reduce((best, next) => (sizeOf(next) > sizeOf(best) ? next : best), members[0] as Member);
    return largest ? listedRecords(text, largest.start, holdAField, depth + 1) : [];
  }
  const objects = members.map(({ start }) => start).filter((start) => text[start] === '{');
  if (holdAField(objects)) return objects;
  return members.flatMap(({ start }) => listedRecords(text, start, holdAField, depth + 1));
}

const sizeOf = ({ start, end }: Member): number => end - start;

/** An object with none of the fields is left empty. */
function gapsOfRecord(text: string, at: number, fields: readonly string[]): Gap[] {
  return gapsIn(text, at, fields) ?? (text[at] === '{' ? [[at + 1, valueEnd(text, at) - 1]] : []);
}

/** What to leave out of a value, in order. Nothing, if it has none of the fields. A path goes through arrays. */
function gapsIn(text: string, at: number, fields: readonly string[], depth = 0): Gap[] | undefined {
  if (text[at] === '[' && depth < DEEPEST_LIST) {
    const items = membersIn(text, at).map(({ start }) => ({ start, gaps: gapsIn(text, start, fields, depth + 1) }));
    if (!items.some(({ gaps }) => gaps)) return undefined;
    return items.flatMap(({ start, gaps }) => gaps ?? gapsOfRecord(text, start, fields));
  }
  if (text[at] !== '{') return undefined;

  const members = membersIn(text, at);
  const inner = members.map((member) => {
    const key = keyText(text.slice(member.keyStart, member.keyEnd));
    // A key may itself hold dots.
    const rest = fields.flatMap((field) => (field.startsWith(`${key}.`) ? field.slice(key.length + 1) : []));
    return fields.includes(key) ? [] : rest.length > 0 ? gapsIn(text, member.start, rest) : undefined;
  });
  const lastKept = inner.findLastIndex((gaps) => gaps !== undefined);
  if (lastKept < 0) return undefined;
  // A member goes with the comma after it or, past the last that stays, with the comma before it.
  return members.flatMap(({ keyStart, end }, index): Gap[] => {
    if (index > lastKept) return [[(members[index - 1] as Member).end, end]];
    return inner[index] ?? [[keyStart, (members[index + 1] as Member).keyStart]];
  });
}

function withoutGaps(text: string, gaps: readonly Gap[]): string {
  let projected = '';
  let reached = 0;
  for (const [start, end] of gaps) {
    const gap = text.slice(start, end);
    const blank = gap.includes('\n') ? gap.replace(/[^\n]/g, ' ') : ' '.repeat(gap.length);
    projected += text.slice(reached, start) + blank;
    reached = end;
  }
  return projected + text.slice(reached);
}
