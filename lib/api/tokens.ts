import { CompressorError } from '../base/errors.ts';
import type { Budget, CountTokens } from './types.ts';

/** A budget in tokens, with a counter that can be trusted to return a count or throw a typed error. */
export interface TokenCap {
  readonly tokens: number;
  readonly count: CountTokens;
}

export function tokenCapOf({ budgetTokens, countTokens }: Budget): TokenCap | undefined {
  if (budgetTokens === undefined) return undefined;
  if (!countTokens) throw badCounter('is needed with budgetTokens');
  return { tokens: budgetTokens, count: (text) => checkedCount(countTokens, text) };
}

function checkedCount(countTokens: CountTokens, text: string): number {
  let count: number;
  try {
    count = countTokens(text);
  } catch (cause) {
    // A tokenizer's message may quote the text, so it travels as the cause only.
    throw Object.assign(badCounter('threw; see the cause'), { cause });
  }
  if (Number.isFinite(count) && count >= 0) return count;
  throw badCounter('must return a number, 0 or more, synchronously');
}

function badCounter(fault: string): CompressorError {
  return new CompressorError('BAD_OPTION', `countTokens ${fault}`, { option: 'countTokens' });
}

/**
 * What `attempt` gives for the largest size from `least` to `most` that a bisection finds to fit. Only a value that
 * was itself measured is returned, so a measure that is not monotonic can cost room but never break the cap.
 */
export function largestThatFits<Value>(
  least: number,
  most: number,
  attempt: (size: number) => Value,
  fits: (value: Value) => boolean,
): Value | undefined {
  let best: Value | undefined;
  let [low, high] = [least, most];
  // The first try is the top, as a budget is often far more than a text needs.
  for (let size = high; low <= high; size = Math.floor((low + high) / 2)) {
    const value = attempt(size);
    if (fits(value)) [best, low] = [value, size + 1];
    else high = size - 1;
  }
  return best;
}
