export interface Extreme {
  readonly value: number;
  readonly spot: number;
}

const EXTREMES = 6;
const SAMPLED = 128;
const FEWEST_VALUES = 10;
/** How many times the width of the middle eight tenths a value must lie beyond them. */
const FAR = 4;

/** The extremes of a field's numbers, and an even sample to judge them against. */
export class Spread {
  readonly #highest: Extreme[] = [];
  /** Negated, so that both ends are kept alike. */
  readonly #lowest: Extreme[] = [];
  #sample: number[] = [];
  #stride = 1;
  #count = 0;

  get spots(): number[] {
    return [...this.#highest, ...this.#lowest].map(({ spot }) => spot);
  }

  /** Returns whether the spot was noted. */
  add(value: number, spot: number): boolean {
    this.#addToSample(value);
    const isHigh = rank(this.#highest, value, spot);
    return rank(this.#lowest, -value, spot) || isHigh;
  }

  absorb(other: Spread): void {
    for (const value of other.#sample) this.#addToSample(value);
    for (const { value, spot } of other.#highest) rank(this.#highest, value, spot);
    for (const { value, spot } of other.#lowest) rank(this.#lowest, value, spot);
  }

  /** The spots of the values far above the rest and of those far below, the farthest first. */
  outliers(): [high: number[], low: number[]] {
    if (this.#sample.length < FEWEST_VALUES) return [[], []];
    const sorted = this.#sample.toSorted((a, b) => a - b);
    const tenth = Math.floor(sorted.length / 10);
    const [low, high] = [sorted[tenth] as number, sorted.at(-1 - tenth) as number];
    const reach = FAR * (high - low);
    const beyond = (extremes: Extreme[], bound: number): number[] =>
      extremes.filter(({ value }) => value > bound).map(({ spot }) => spot);
    // One amount below zero stands out however widely the others spread.
    return [
      beyond(this.#highest, high + reach),
      beyond(this.#lowest, low > reach / 100 ? Math.min(0, reach - low) : reach - low),
    ];
  }

  #addToSample(value: number): void {
    if (this.#count++ % this.#stride !== 0 || this.#sample.push(value) < SAMPLED) return;
    this.#sample = this.#sample.filter((_, at) => at % 2 === 0);
    this.#stride *= 2;
  }
}

function rank(extremes: Extreme[], value: number, spot: number): boolean {
  if (extremes.length === EXTREMES && value <= (extremes[EXTREMES - 1] as Extreme).value) return false;
  const at = extremes.findIndex((extreme) => extreme.value < value);
  extremes.splice(at < 0 ? extremes.length : at, 0, { value, spot });
  if (extremes.length > EXTREMES) extremes.pop();
  return true;
}
