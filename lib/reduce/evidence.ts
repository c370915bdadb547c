import { compressOptions } from '../options/compress.ts';
import { settle } from '../options/option.ts';
import { LimitReached, type ReduceOptions, type Reducer, type Reduction } from './contract.ts';
import { jsonReducerFor } from './json/index.ts';
import { createLineReducer } from './lines.ts';

/** What `compress` would find in a whole text with its default settings, if no text were protected. */
export function reduceText(whole: string, stated: Partial<ReduceOptions> & { largestBudget: number }): Reduction {
  const text = whole.replace(/^\ufeff/, '');
  const options = { ...settle(compressOptions, {}), keep: [], drop: [], checkTime: () => {}, ...stated };
  const asLines = (): Reducer => createLineReducer(text, options);
  const readBy = (reducer: Reducer): Reduction => {
    reducer.push(text);
    return reducer.finish();
  };
  try {
    return readBy(jsonReducerFor(text, options, asLines) ?? asLines());
  } catch (error) {
    // JSON that is nested too deeply still has lines.
    if (error instanceof LimitReached) return readBy(asLines());
    throw error;
  }
}

/** Kept lines and gap markers within `room`, each with its line end, and no header. Empty if no line fits. */
export function excerptOf(reduction: Reduction, room: number): string {
  const { kept, text } = reduction.fit({ budget: room, header: () => '' });
  return kept.length > 0 ? text : '';
}
