// Takes valid JSON apart and puts it together as text. Parsing and writing again would round large integers.
import { skipSpace, valueEnd } from '../reduce/json/scan.ts';

/** The text of each item of an array or, for an object, of each key and value in turn. */
export function partsOf(json: string): string[] {
  const parts: string[] = [];
  // Each step passes one bracket, comma or colon.
  for (let at = skipSpace(json, 0); !/[\]}]/.test(json.charAt(at)); ) {
    const start = skipSpace(json, at + 1);
    if (/[\]}]/.test(json.charAt(start))) break;
    const end = valueEnd(json, start);
    parts.push(json.slice(start, end));
    at = skipSpace(json, end);
  }
  return parts;
}

/** The text of each member of an object, by its key. */
export function membersOf(json: string): Map<string, string> {
  const parts = partsOf(json);
  const members = new Map<string, string>();
  for (let at = 0; at < parts.length; at += 2) members.set(JSON.parse(parts[at] ?? ''), parts[at + 1] ?? '');
  return members;
}

/** The text of the value that `keys` lead to. */
export function valueAt(json: string, ...keys: readonly string[]): string {
  return keys.reduce((outer, key) => membersOf(outer).get(key) ?? 'null', json);
}

/** The object with some members set to a new text, or removed where that is undefined. */
export function withMembers(json: string, changes: Readonly<Record<string, string | undefined>>): string {
  const members = new Map<string, string | undefined>([...membersOf(json), ...Object.entries(changes)]);
  const written = [...members].flatMap(([key, value]) =>
    value === undefined ? [] : `${JSON.stringify(key)}:${value}`,
  );
  return `{${written.join(',')}}`;
}

export const arrayOf = (items: readonly string[]): string => `[${items.join(',')}]`;
