import type { ReduceOptions, Reducer } from '../contract.ts';

/** A reducer for input that starts like JSON or JSON Lines. It hands over to `asLines` if the rest is neither. */
export function jsonReducerFor(_sample: string, _options: ReduceOptions, _asLines: () => Reducer): Reducer | undefined {
  return undefined;
}
