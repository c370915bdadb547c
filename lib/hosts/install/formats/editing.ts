export type Path = readonly (string | number)[];

/** One change whose parent exists. An index past a list's end appends, and no value removes. */
export interface Edit {
  readonly path: Path;
  readonly value?: unknown;
}

/** The syntax of a settings file. Texts come without a byte order mark. */
export interface Syntax {
  /** Throws unless the text is valid. The error may have a `line`; its message is never shown, as it may quote a secret. */
  parse(text: string): unknown;
  /** Makes the change and leaves the rest of the text as it is. */
  edit(text: string, edit: Edit): string;
}

export const lineEndOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

export function splice(text: string, from: number, to: number, inserted = ''): string {
  return text.slice(0, from) + inserted + text.slice(to);
}

export const lineStartAt = (text: string, at: number): number => (at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1);

/** `value` inside one table for each key. */
export function nested(keys: Path, value: unknown): unknown {
  return keys.reduceRight((inner, key) => ({ [key]: inner }), value);
}

export function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function valueAt(tree: unknown, path: Path): unknown {
  return path.reduce((value, key) => (typeof value === 'object' && value ? Reflect.get(value, key) : undefined), tree);
}

/** Changes `tree` in place, and returns it. */
export function applyEdit(tree: unknown, { path, value }: Edit): unknown {
  const parent = valueAt(tree, path.slice(0, -1)) as object;
  const key = path.at(-1) ?? '';
  if (value !== undefined) Reflect.set(parent, key, value);
  else if (Array.isArray(parent)) parent.splice(Number(key), 1);
  else Reflect.deleteProperty(parent, key);
  return tree;
}

const isEmpty = (value: unknown): boolean =>
  value === null || (typeof value === 'object' && !(value instanceof Date) && Object.values(value).every(isEmpty));

/** Deep equality, in which an empty table or list equals a missing one: TOML and YAML drop it with its last member. */
export function saysTheSame(a: unknown, b: unknown): boolean {
  if (a === undefined || b === undefined || a === null || b === null) return isEmpty(a ?? b ?? null);
  if (typeof a !== 'object' || typeof b !== 'object') return Object.is(a, b);
  if (a instanceof Date) return String(a) === String(b);
  return Object.keys({ ...a, ...b }).every((key) => saysTheSame(Reflect.get(a, key), Reflect.get(b, key)));
}
