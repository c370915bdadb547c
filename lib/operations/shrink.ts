/** A limit on a text in any unit, such as tokens or bytes. */
export interface Cap {
  readonly size: number;
  sizeOf(text: string): number;
}

/** Bounds a search for tokens. No tokenizer averages as many. */
export const MOST_CHARS_PER_TOKEN = 64;

export function meetsCap(text: string, cap: Cap | undefined): boolean {
  return !cap || cap.sizeOf(text) <= cap.size;
}

/**
 * What `attempt` gives for the most characters, from `least` to `most`, that a bisection finds to fit. Only a value
 * that was itself measured is returned, so a measure that is not monotonic can cost room but never break a cap.
 */
export function shrinkToFit<Value>(
  least: number,
  most: number,
  attempt: (chars: number) => Value,
  fits: (value: Value) => boolean,
): Value | undefined {
  let best: Value | undefined;
  let [low, high] = [least, most];
  // The first try is the top, as a budget is often far more than a text needs.
  for (let chars = high; low <= high; chars = Math.floor((low + high) / 2)) {
    const value = attempt(chars);
    if (fits(value)) [best, low] = [value, chars + 1];
    else high = chars - 1;
  }
  return best;
}
