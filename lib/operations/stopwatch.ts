import type { Clock } from '../base/clock.ts';
import { LimitReached } from '../reduce/contract.ts';

/** Counts only the time spent inside `time`, so that waiting for input or a program costs nothing. */
export class Stopwatch {
  readonly #clock: Clock;
  #leftMs: number;
  #startedAt = 0;

  constructor(clock: Clock, timeoutMs: number) {
    this.#clock = clock;
    this.#leftMs = timeoutMs;
  }

  time<Value>(work: () => Value): Value {
    this.#startedAt = this.#clock();
    try {
      this.check();
      return work();
    } finally {
      this.#leftMs -= this.#clock() - this.#startedAt;
    }
  }

  readonly check = (): void => {
    if (this.#leftMs <= this.#clock() - this.#startedAt) throw new LimitReached('timeoutMs');
  };
}
