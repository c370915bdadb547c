/** From `start` up to, but not including, `end`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Whether a cut at `at` would split a surrogate pair. */
export const splitsCharacter = (text: string, at: number): boolean => (text.charCodeAt(at) & 0xfc00) === 0xdc00;

/** The longest start of `text` within `chars` that ends between characters. */
export function startOf(text: string, chars: number): string {
  if (chars >= text.length) return text;
  if (chars <= 0) return '';
  return text.slice(0, splitsCharacter(text, chars) ? chars - 1 : chars);
}

/** The longest end of `text` within `chars` that starts between characters. */
export function endOf(text: string, chars: number): string {
  if (chars >= text.length) return text;
  if (chars <= 0) return '';
  const from = text.length - chars;
  return text.slice(splitsCharacter(text, from) ? from + 1 : from);
}

/** At most about `chars` of a text, from both of its ends. */
export function endsOf(text: string, chars: number): string {
  return text.length <= chars ? text : `${startOf(text, chars / 2)}\n${endOf(text, chars / 2)}`;
}

/** A copy that does not keep the string it was sliced from alive. */
export function detach(slice: string): string {
  return ` ${slice}`.slice(1);
}

/** Orders by UTF-16 code unit, the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** `1 line`, `2 lines`. */
export function counted(count: number | 'some', noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function countLineEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count += 1;
  return count;
}

/** A quick hash of 32 bits (FNV-1a), for telling texts apart and never for secrecy. */
export function hashOfText(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at += 1) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash >>> 0;
}
