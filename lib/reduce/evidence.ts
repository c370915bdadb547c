import { LimitReached, type ReduceOptions, type Reducer, type Reduction } from './contract.ts';
import { jsonReducerFor } from './json/index.ts';
import { createLineReducer } from './lines.ts';

/** Reduces a text that is held whole, for a caller that writes its own header. No text counts as protected. */
export function reduceText(text: string, options: ReduceOptions): Reduction {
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
