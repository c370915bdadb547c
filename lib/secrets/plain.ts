// Colour codes may stand anywhere, even inside a token, where `grep --color` puts them round its match.
import { colourCode } from '../base/colour.ts';
import { ANY_ESCAPE, COLOUR, merged, once, type Secret } from './rule.ts';

const codes = once(() => new RegExp(COLOUR, 'g'));
const SPELT = /\\(?:u001[bB]|x1[bB]|033|e)\[/y;

/** A run of codes with two letters or digits on one side and no space on the other. A row of coloured dots has none. */
function innerRunOf(start: string, code: string): RegExp {
  const edge = String.raw`[^\s"'\\]`;
  const rest = String.raw`\[[\d;:]{0,40}[mK](?:${code}){0,7}(?!${code})`;
  const afterWord = String.raw`(?<=\w\w(?<!${code}\w)${start})${rest}${edge}`;
  return new RegExp(String.raw`${start}(?<=${edge}(?<!${code})${start})(?:${afterWord}|${rest}\w\w)`, 'g');
}

const innerRuns = once(() => innerRunOf(`(?:${ANY_ESCAPE})`, COLOUR));
/** Most colour has the character itself, and a search for one character is much quicker. */
const innerRawRuns = once(() => innerRunOf('\x1b', colourCode('\x1b')));

function mayHaveSpelt(text: string): boolean {
  // Hopping from backslash to backslash is several times quicker than a search.
  for (let at = text.indexOf('\\'); at >= 0; at = text.indexOf('\\', at + 1)) {
    SPELT.lastIndex = at;
    if (text[at + 1] !== 'n' && text[at + 1] !== '"' && SPELT.test(text)) return true;
  }
  return text.includes('^[');
}

/** Far quicker than a search for the codes themselves, which then need not even be compiled. */
const mayHaveColour = (text: string): boolean => text.includes('\x1b') || mayHaveSpelt(text);

export const withoutColour = (text: string): string => (mayHaveColour(text) ? text.replace(codes(), '') : text);

export const coloursIn = (text: string): string => (mayHaveColour(text) ? (text.match(codes()) ?? []).join('') : '');

/** The search for lines in which a code splits a word, if the text may have any. */
export function splitWordSearch(text: string): RegExp | undefined {
  if (mayHaveSpelt(text)) return innerRuns();
  return text.includes('\x1b') ? innerRawRuns() : undefined;
}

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
