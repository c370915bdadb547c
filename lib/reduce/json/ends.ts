import type { Ends } from './scan.ts';
import { countUpTo } from './tree.ts';

/** A shorter value is scanned about as fast as it is looked up, and there may be too many to hold. */
const LEAST_CHARS = 48;

/** The ends that one pass over a document found, so that the next need not scan each record again. */
export class EndsInOrder implements Ends {
  readonly #others: Ends;
  readonly #starts: number[] = [];
  readonly #ends: number[] = [];
  #next = 0;

  constructor(others: Ends) {
    this.#others = others;
  }

  /** Values must come in the order of their starts. */
  add(start: number, end: number): void {
    if (end - start < LEAST_CHARS) return;
    this.#starts.push(start);
    this.#ends.push(end);
  }

  /** Quick when values are asked for in order. */
  get(start: number): number | undefined {
    const starts = this.#starts;
    if (starts[this.#next] !== start) this.#next = countUpTo(starts, (other) => other < start);
    return starts[this.#next] === start ? this.#ends[this.#next++] : this.#others.get(start);
  }
}
