import { countUpTo } from '../../base/sorted.ts';
import type { Ends } from './scan.ts';

/** A shorter container is scanned about as fast as it is looked up, and there may be too many to hold. */
const LEAST_CHARS = 48;
export const LARGE_CHARS = 1 << 16;

/** Where the large containers and their members end, so that a later pass steps over them without a scan. */
export class ContainerEnds implements Ends {
  readonly #large = new Map<number, number>();
  /** Of the others only the outermost are held, in order. */
  readonly #starts: number[] = [];
  readonly #ends: number[] = [];
  #next = 0;

  /** Containers must come in the order of their ends. */
  add(start: number, end: number): void {
    if (end - start >= LARGE_CHARS) this.#large.set(start, end);
    else if (end - start >= LEAST_CHARS) {
      while ((this.#starts.at(-1) ?? -1) > start) {
        this.#starts.pop();
        this.#ends.pop();
      }
      this.#starts.push(start);
      this.#ends.push(end);
    }
  }

  /** Quick when values are asked for in order. */
  get(start: number): number | undefined {
    const starts = this.#starts;
    if (starts[this.#next] !== start) this.#next = countUpTo(starts, (other) => other < start);
    return starts[this.#next] === start ? this.#ends[this.#next++] : this.#large.get(start);
  }
}
