import type { ReduceOptions } from './contract.ts';
import { createLineReducer } from './lines/index.ts';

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
  const reducer = createLineReducer(text, options);
  reducer.push(text);
  const reduction = reducer.finish();
  return {
    within(room) {
      const fitted = reduction.fit({ budget: room, header: () => '' });
      return fitted.kept.length > 0 ? fitted.text : '';
    },
    headline: (room) => reduction.headline(room),
    hasFailures: () => reduction.fit({ budget: 1, header: () => '' }).failuresLeftOut > 0,
  };
}
