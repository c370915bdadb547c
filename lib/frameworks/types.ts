import type { ShortenOptions } from '../api/types.ts';
import type { Store } from '../store/contract.ts';

/** The options of every adapter. A budget holds for each text of a result. */
export interface AdapterOptions extends ShortenOptions {
  /** Where originals are kept. A new `memoryStore()` by default. */
  readonly store?: Store | undefined;
  /**
   * A hard cap on all tool results of a conversation together. Past it, the oldest are packed down to their outcome,
   * failure lines and ref. That edits the history, which costs the prompt cache and voids signed thinking blocks.
   */
  readonly historyBudgetChars?: number | undefined;
  /** Hears of each failure, since none is thrown into the agent's loop. */
  readonly onError?: ((error: Error) => void) | undefined;
}
