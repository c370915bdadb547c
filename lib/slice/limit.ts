import type { Ending, Step } from './contract.ts';
import type { Spelling } from './selection.ts';

/** How the reader asks for more. */
export interface RestoreCall {
  /** The call up to its selection, such as `trc restore sha256:…`. */
  readonly start: string;
  readonly spell: Spelling;
  /** What joins an option to its value. */
  readonly joiner: string;
}

/** Shares `maxChars` between the content of a cut reply and the line that says how to go on. */
export class PageLimit {
  readonly maxChars: number;
  /** What is left for content. */
  readonly room: number;
  readonly call: RestoreCall;
  readonly #form: number;

  /** `widest` is a step at least as long as any that the reply can end with. */
  constructor(maxChars: number, call: RestoreCall, widest: Step) {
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
    if ('from' in step) return `more matches. Next: the same call with ${this.#argument(step)}`;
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
