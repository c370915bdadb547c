import { badOption } from '../base/errors.ts';
import { skipChars } from '../base/utf8.ts';
import type { Ending, RestoreCall, Step } from './contract.ts';
import { LF, readBytes } from './segments.ts';

/** Yields all of a text if it fits. Otherwise it yields and returns whole lines, or a part of the first if none fits. */
export async function* page(
  text: AsyncIterable<Uint8Array>,
  limit: PageLimit,
): AsyncGenerator<Uint8Array, { content: Uint8Array; isInsideLine: boolean } | undefined> {
  if (limit.maxChars === Infinity) {
    yield* text;
    return undefined;
  }
  // A character takes at most three bytes for each of its units, and one more shows whether anything is left.
  const bytes = await readBytes({ chunks: () => text }, 3 * limit.maxChars + 4);
  if (skipChars(bytes, 0, limit.maxChars) === bytes.length) {
    yield bytes;
    return undefined;
  }

  const fitting = bytes.subarray(0, skipChars(bytes, 0, limit.room));
  if (fitting.length === 0) {
    throw badOption(`${limit.call.spell('maxChars')} must be 2 or more to hold the next character`, 'maxChars');
  }
  const lines = fitting.subarray(0, fitting.lastIndexOf(LF) + 1);
  const content = lines.length > 0 ? lines : fitting;
  yield content;
  return { content, isInsideLine: lines.length === 0 };
}

/** Shares `maxChars` between the content of a cut reply and the line that says how to go on. */
export class PageLimit {
  readonly maxChars: number;
  /** What is left for content. */
  readonly room: number;
  readonly call: RestoreCall;
  readonly #form: number;
  readonly #rest: string;

  /** `widest` is a step at least as long as any that the reply can end with. `rest` says what a `from` step leads to. */
  constructor(maxChars: number, call: RestoreCall, widest: Step, rest = 'more matches') {
    this.#rest = rest;
    this.maxChars = maxChars;
    this.call = call;
    const [full = 0, bare = 0] = this.#trailers(widest, true).map((trailer) => trailer.length);
    // The bare form must leave room for one character, which may take two units.
    this.#form = [2 * full, bare + 2, 0].findIndex((needed) => needed <= maxChars);
    this.room = maxChars - ([full, bare][this.#form] ?? 0);
  }

  cut(step: Step, isInsideLine: boolean): Ending {
    const trailer = this.#trailers(step, isInsideLine)[this.#form];
    return trailer ? { step, trailer } : { step, notice: this.#explanation(step, isInsideLine) };
  }

  #trailers(step: Step, isInsideLine: boolean): string[] {
    const forms = [this.#explanation(step, isInsideLine), `next ${this.#argument(step)}`];
    return forms.map((form) => `${isInsideLine ? '\n' : ''}[trc: ${form}]\n`);
  }

  #explanation(step: Step, isInsideLine: boolean): string {
    if ('from' in step) return `${this.#rest}. Next: the same call with ${this.#argument(step)}`;
    const next = `${this.call.start} ${this.#argument({ ...step, maxChars: this.maxChars })}`;
    return `cut ${isInsideLine ? 'inside a line' : 'here'}. Next: ${next}`;
  }

  #argument(values: object): string {
    const { spell, joiner } = this.call;
    return Object.entries(values)
      .map(([option, value]) => `${spell(option)}${joiner}${value}`)
      .join(' ');
  }
}
