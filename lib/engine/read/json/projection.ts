// `--fields`: which values are the records, and which of their members are hidden.
import { rootOf, type Scan, SEQUENCE } from './layout.ts';
import { keyOf, unescaped } from './scan.ts';

/** How far inside an envelope such as `{"data": {"issues": {"nodes": […]}}}` the records are looked for. */
const DEEPEST_LIST = 32;

/** The records at or under a value that have any of the fields: those of its main list, itself, or its members. */
export function recordsUnder(scan: Scan, id: number, fields: readonly string[]): readonly number[] {
  const { text, tape } = scan;
  const isObject = (at: number): boolean => at !== SEQUENCE && text[tape.valueStart(at)] === '{';
  const withAField = (ids: readonly number[]): readonly number[] | undefined => {
    const objects = ids.filter(isObject);
    return objects.some((at) => hiddenIn(scan, at, fields)) ? objects : undefined;
  };
  // Follows the largest member down to an array. If its items lack the fields they may be pages, with a list each.
  const listed = (at: number, depth: number): readonly number[] => {
    if (depth > DEEPEST_LIST) return [];
    const members = at === SEQUENCE ? (rootOf(scan).members ?? []) : tape.membersOf(at);
    if (!isObject(at)) return withAField(members) ?? members.flatMap((member) => listed(member, depth + 1));
    const sizeOf = (member: number): number => tape.end(member) - tape.start(member);
    const largest = members.reduce((best, next) => (sizeOf(next) > sizeOf(best) ? next : best), members[0] ?? -1);
    return largest < 0 ? [] : listed(largest, depth + 1);
  };
  const records = listed(id, 0);
  return records.length > 0 ? records : (withAField([id]) ?? withAField(isObject(id) ? tape.membersOf(id) : []) ?? []);
}

/** The members of a record that were not asked for. A record with none of the fields is left empty. */
export function hiddenInRecord(scan: Scan, id: number, fields: readonly string[]): readonly number[] {
  return hiddenIn(scan, id, fields) ?? (scan.text[scan.tape.valueStart(id)] === '{' ? scan.tape.membersOf(id) : []);
}

/** Nothing, if the value has none of the fields. A path goes through arrays. */
export function hiddenIn(scan: Scan, id: number, fields: readonly string[], depth = 0): number[] | undefined {
  const { text, tape } = scan;
  const members = tape.membersOf(id);
  if (text[tape.valueStart(id)] === '[') {
    const hasAny = depth < DEEPEST_LIST && members.some((item) => hiddenIn(scan, item, fields, depth + 1));
    return hasAny ? members.flatMap((item) => hiddenInRecord(scan, item, fields)) : undefined;
  }
  const hidden: number[] = [];
  let hasAny = false;
  for (const member of members) {
    const key = unescaped(keyOf(text, tape, member));
    // A key may itself hold dots.
    const rest = fields
      .filter((field) => field[key.length] === '.' && field.startsWith(key))
      .map((field) => field.slice(key.length + 1));
    const inner = fields.includes(key) ? [] : rest.length > 0 ? hiddenIn(scan, member, rest) : undefined;
    hasAny ||= inner !== undefined;
    for (const each of inner ?? [member]) hidden.push(each);
  }
  return hasAny ? hidden : undefined;
}

/** A value on one line, without its white space and its hidden members. */
export function compactly({ text, tape }: Scan, id: number, hidden: readonly number[] = []): string {
  if (hidden.length === 0)
    return text.slice(tape.valueStart(id), tape.end(id)).replace(/("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g, '$1');
  const isHidden = new Set(hidden);
  const write = (at: number): string => {
    const [start, next] = [tape.valueStart(at), tape.next(at)];
    if (!hidden.some((inner) => inner > at && inner < next)) return compactly({ text, tape } as Scan, at);
    const members = tape.membersOf(at).filter((member) => !isHidden.has(member));
    const written = members.map(
      (member) => (text[start] === '{' ? `${keyOf(text, tape, member)}:` : '') + write(member),
    );
    return text[start] === '{' ? `{${written.join(',')}}` : `[${written.join(',')}]`;
  };
  return write(id);
}
