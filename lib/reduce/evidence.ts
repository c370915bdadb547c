import { LimitReached, type ReduceOptions, type Reducer, type Reduction } from './contract.ts';
import { jsonReducerFor } from './json/index.ts';
import { createLineReducer } from './lines.ts';

/** The lines of a text that `compress` would keep, for a caller that does its own framing. */
export interface Excerpts {
  /** Kept lines and gap markers within `room`, each with its line end, and no header. Empty if no line fits. */
  within(room: number): string;
  /** The top failure lines or else the totals, within `room`, with no final line end. Empty if there are none. */
  headline(room: number): string;
  /** Whether `headline` is failure lines. */
  hasFailures(): boolean;
}

export function excerptsOf(text: string, options: ReduceOptions): Excerpts {
  const reduction = reductionOf(text, options);
  return {
    within(room) {
      const fitted = reduction.fit({ budget: room, header: () => '' });
      return fitted.kept.length > 0 ? fitted.text : '';
    },
    headline: (room) => reduction.headline(room),
    hasFailures: () => reduction.fit({ budget: 1, header: () => '' }).failuresLeftOut > 0,
  };
}

function reductionOf(text: string, options: ReduceOptions): Reduction {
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
