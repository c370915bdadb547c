import { compressOptions } from '../options/compress.ts';
import { settle } from '../options/read.ts';
import type { ReduceOptions, Reduction } from '../reduce/contract.ts';
import { reduceText } from '../reduce/evidence.ts';

/** What `compress` would find in a text with its default settings. */
export function reduceWithDefaults(
  text: string,
  stated: Partial<ReduceOptions> & { largestBudget: number },
): Reduction {
  const defaults = { ...settle(compressOptions, {}), keep: [], drop: [], checkTime: () => {} };
  return reduceText(text.replace(/^\ufeff/, ''), { ...defaults, ...stated });
}
