import type { ReduceOptions, Reducer } from '../contract.ts';
import { Ends } from '../ends.ts';

/** The reducer for logs and listings. */
export function createLineReducer(_sample: string, options: ReduceOptions): Reducer {
  const ends = new Ends(options.largestBudget);
  return {
    push: (text) => ends.push(text),
    finish: () => ({ family: 'log', fit: (frame) => ends.fitBoth(frame), headline: () => '' }),
  };
}
