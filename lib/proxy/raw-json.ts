// Takes valid JSON apart and puts it together as text. Parsing and writing again would round large integers.
import { keyOf, scanValue, skipSpace, Tape, unescaped } from '../engine/read/json/scan.ts';

function writtenMembersOf(json: string): [key: string, value: string][] {
  const tape = new Tape();
  scanValue(json, skipSpace(json, 0), tape, () => {});
  return tape.membersOf(0).map((id) => [keyOf(json, tape, id), json.slice(tape.valueStart(id), tape.end(id))]);
}

/** The text of each item of an array. */
export function partsOf(json: string): string[] {
  return writtenMembersOf(json).map(([, value]) => value);
}

/** The text of each member of an object, by its key. */
export function membersOf(json: string): Map<string, string> {
  return new Map(writtenMembersOf(json).map(([key, value]) => [unescaped(key), value]));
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
