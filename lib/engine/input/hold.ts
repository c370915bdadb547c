// An input is held whole, so that all later stages are plain functions of a text. Only one that is too large is thinned.
import { once } from '../../base/memo.ts';
import { countLineEnds } from '../../base/text.ts';
import type { Options } from '../contract.ts';
import { type Input, inputOfLines, inputOfText, type Lines, startOfInput } from './lines.ts';
import { Thinner } from './thin.ts';

/** Past either of these an input is thinned. A line takes a few hundred bytes, however short it is. */
export const HELD = { chars: 2 ** 24, lines: 2 ** 20 } as const;
/** A JSON document is held up to this length, which is a quarter of the longest string that Node allows. */
export const LONGEST_DOCUMENT = 2 ** 27;
const PIECE_CHARS = 2 ** 18;

/** The text, or what thinning left of it. */
export type Held = string | Lines;

/** Takes an input in pieces, which may end anywhere between characters. */
export class Holder {
  readonly #sample: string;
  readonly #options: Options;
  readonly #mostChars: () => number;
  #pieces: string[] = [];
  #chars = 0;
  #thinner: Thinner | undefined;

  /** `sample` is the start of the input. */
  constructor(sample: string, options: Options, mayBeDocument: () => boolean) {
    this.#sample = sample;
    this.#options = options;
    this.#mostChars = once(() => (mayBeDocument() ? LONGEST_DOCUMENT : HELD.chars));
  }

  push(text: string): void {
    this.#pieces.push(text);
    this.#chars += text.length;
    if (this.#chars <= HELD.chars || this.#chars <= this.#mostChars()) return;
    this.#thinner ??= new Thinner(startOfInput(this.#sample), this.#options);
    for (const piece of this.#pieces.splice(0)) pushInPieces(this.#thinner, piece);
  }

  finish(): Held {
    return this.#thinner?.finish() ?? this.#pieces.splice(0).join('');
  }
}

/** A text that has turned out to be no JSON is thinned now, if it is too large to read as lines. */
export function inputOf(held: Held, options: Options): Input {
  if (typeof held !== 'string') return inputOfLines(held);
  const isSmall = held.length <= HELD.chars && (held.length <= HELD.lines || countLineEnds(held) <= HELD.lines);
  if (isSmall) return inputOfText(held, options);
  const thinner = new Thinner(startOfInput(held), options);
  pushInPieces(thinner, held);
  return inputOfLines(thinner.finish());
}

function pushInPieces(thinner: Thinner, text: string): void {
  for (let at = 0; at < text.length; at += PIECE_CHARS) thinner.push(text.slice(at, at + PIECE_CHARS));
}
