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
