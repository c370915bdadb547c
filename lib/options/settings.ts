import { historyOptions, limitOptions, secretOptions, selectionOptions } from './compress.ts';
import { type Settled, text, wholeNumber } from './option.ts';
import { storeOptions } from './store.ts';

/** The options that a variable or the user's file can set. */
export const settingOptions = {
  ...selectionOptions,
  ...secretOptions,
  ...limitOptions,
  ...storeOptions,
  ...historyOptions,
  compactionIndexChars: wholeNumber(0, 8000, 'Size of the index that a model gets after a compaction; 0 turns it off'),
  store: text('WHERE', 'Where originals are kept: disk (the default), memory, off, or a redis:// or rediss:// URL'),
};
export type Settings = Settled<typeof settingOptions>;

const { budgetChars, logBudgetChars, jsonBudgetChars, listingBudgetChars, minChars, skipTools } = selectionOptions;

/** The options that a project's file can set. A cloned project is not trusted, so these can only show more. */
export const projectOptions = { budgetChars, logBudgetChars, jsonBudgetChars, listingBudgetChars, minChars, skipTools };
