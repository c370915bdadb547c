import { choice, names, repeatedText, type Settled, text, wholeNumber } from './option.ts';

/** How much is kept, and what. */
export const selectionOptions = {
  budgetChars: wholeNumber(1, undefined, 'Hard cap on the output, in characters'),
  logBudgetChars: wholeNumber(1, 4000, 'Budget of a log when --budget-chars is not given'),
  jsonBudgetChars: wholeNumber(1, 10_000, 'Budget of JSON when --budget-chars is not given'),
  listingBudgetChars: wholeNumber(1, 10_000, 'Budget of other text when --budget-chars is not given'),
  minChars: wholeNumber(0, 4000, 'Shorter input passes unchanged, unless --budget-chars is given'),
  headLines: wholeNumber(0, undefined, 'Lines kept for being first; by default up to 8'),
  tailLines: wholeNumber(0, undefined, 'Lines kept for being last; by default up to 8'),
  maxLineChars: wholeNumber(1, undefined, 'Fold longer lines; by default 300, or more where there is room'),
  errorLines: wholeNumber(0, 40, 'Most distinct failures shown'),
  keep: repeatedText('REGEX', 'Keep matching lines before all others; may repeat'),
  drop: repeatedText('REGEX', 'Leave matching lines out; may repeat'),
  pin: names('Fields that belong to the outcome, such as data.job_id'),
  skipTools: names('Tools whose output is never changed'),
};

/** Each edge that takes it brings its own way to count. */
export const budgetTokens = wholeNumber(1, undefined, 'Hard cap on the output, in tokens (o200k_base)');

/** Caps on all the results of a conversation together. */
export const historyOptions = {
  historyBudgetChars: wholeNumber(1, undefined, 'Hard cap on all tool results of a conversation, in characters'),
  historyBudgetTokens: wholeNumber(1, undefined, 'The same, in tokens (o200k_base)'),
};

export const restoreTool = text('NAME', 'The tool through which the agent restores');

export const limitOptions = {
  maxInputBytes: wholeNumber(0, 2 ** 30, 'Show only the head and tail of larger input'),
  maxDepth: wholeNumber(0, 512, 'Show only the head and tail of JSON that is nested deeper'),
  maxProtectedChars: wholeNumber(1, undefined, 'Show only the start of a longer diff or file read'),
  timeoutMs: wholeNumber(0, 30_000, 'Show only the head and tail when shortening takes longer'),
};

export const secretOptions = {
  secrets: choice(['mask', 'refuse', 'keep'], 'mask', 'Mask credentials, also refuse to store them, or keep them'),
};

/** What is known of the call that made the output. */
export const hintOptions = {
  command: text('TEXT', 'The command that printed the output'),
  exitCode: { ...wholeNumber(-(2 ** 31), undefined, 'Its exit status'), placeholder: 'CODE' },
  tool: text('NAME', 'The tool that returned the output'),
  family: choice(['log', 'listing', 'json', 'protected'], undefined, 'Treat the output as this; by default a guess'),
  session: text('ID', 'Compare with earlier results of this session: repeats, new failures'),
};

/** What is asked of one result. These are no settings, as no question suits every result. */
export const questionOptions = {
  query: text('TEXT', 'A question; what matches it is kept first'),
  fields: { ...names('Only these fields of each JSON record, such as user.login'), fallback: undefined },
};

export const compressOptions = {
  ...selectionOptions,
  ...questionOptions,
  ...hintOptions,
  ...secretOptions,
  ...limitOptions,
};
export type CompressSettings = Settled<typeof compressOptions>;
