// Colour codes may stand anywhere, even inside a token, where `grep --color` puts them round its match.
import { COLOUR, merged, once, type Secret } from './rule.ts';

const codes = once(() => new RegExp(COLOUR, 'g'));
/** A run of codes with no space on either side, and a letter or a digit on one. */
const innerCodes = once(() => {
  const [run, edge] = [`(?:${COLOUR}){0,7}(?!${COLOUR})`, String.raw`[^\s"'\\]`];
  return new RegExp(
    String.raw`${COLOUR}(?<=${edge}(?<!${COLOUR})${COLOUR})(?:(?<=\w${COLOUR})${run}${edge}|${run}\w)`,
    'g',
  );
});
const SPELT = /\\(?:u001|x1|033\[|e\[)/;

/** Far quicker than a search for the codes themselves, which then need not even be compiled. */
function mayHaveColour(text: string): boolean {
  return text.includes('\x1b') || text.includes('^[') || (text.includes('\\') && SPELT.test(text));
}

export const withoutColour = (text: string): string => (mayHaveColour(text) ? text.replace(codes(), '') : text);

export const coloursIn = (text: string): string => (mayHaveColour(text) ? (text.match(codes()) ?? []).join('') : '');

/** The search for lines in which a code splits a word, if the text may have any. */
export const splitWordSearch = (text: string): RegExp | undefined => (mayHaveColour(text) ? innerCodes() : undefined);

/** Moves secrets that were found in `withoutColour(text)` to their places in `text`. */
export function inColoured(text: string, secrets: readonly Secret[]): readonly Secret[] {
  if (secrets.length === 0 || !mayHaveColour(text)) return secrets;
  const spans = Array.from(text.matchAll(codes()), ({ index, 0: code }) => ({ index, length: code.length }));
  let [next, removed] = [0, 0];
  const placeOf = (plain: number): number => {
    for (let span = spans[next]; span && span.index <= plain + removed; span = spans[++next]) removed += span.length;
    return plain + removed;
  };
  return merged([...secrets]).map((secret) => ({
    ...secret,
    start: placeOf(secret.start),
    end: placeOf(secret.end - 1) + 1,
  }));
}
