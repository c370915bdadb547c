import type { EvidenceMode, SummaryFormat } from '../pack/types.ts';
import type { Store } from '../store/contract.ts';

/** Counts the tokens in a text, synchronously, with the tokenizer of the model that will read it. */
export type CountTokens = (text: string) => number;

/** A hard cap on the final text, markers included. Where both budgets are given, both hold. */
export interface Budget {
  /** In UTF-16 units, from 1. */
  readonly budgetChars?: number | undefined;
  /** In whatever `countTokens` counts, from 1. */
  readonly budgetTokens?: number | undefined;
  readonly countTokens?: CountTokens | undefined;
}

/** How much of an output is kept, and what. Each is a flag of `trc compress`, in camelCase. */
export interface ShortenOptions extends Budget {
  /** The budget of a log when none is stated. Default 4000. */
  readonly logBudgetChars?: number | undefined;
  /** The budget of JSON when none is stated. Default 10000. */
  readonly jsonBudgetChars?: number | undefined;
  /** The budget of other text when none is stated. Default 10000. */
  readonly listingBudgetChars?: number | undefined;
  /** Shorter output passes unchanged, unless a budget is stated. Default 4000. */
  readonly minChars?: number | undefined;
  /** Lines kept for being first. By default up to 8. */
  readonly headLines?: number | undefined;
  /** Lines kept for being last. By default up to 8. */
  readonly tailLines?: number | undefined;
  /** Longer lines are folded around the part that matters. By default 300, or more where there is room. */
  readonly maxLineChars?: number | undefined;
  /** Most distinct failures shown. Default 40. */
  readonly errorLines?: number | undefined;
  /** RE2 patterns of lines to keep before all others. */
  readonly keep?: readonly string[] | undefined;
  /** RE2 patterns of lines to leave out. */
  readonly drop?: readonly string[] | undefined;
  /** Fields that belong to the outcome of the call, such as `['job_id', 'data.state']`. They are kept first. */
  readonly pin?: readonly string[] | undefined;
  /** Treat the output as this family. By default it is guessed. */
  readonly family?: 'log' | 'listing' | 'json' | 'protected' | undefined;
  /** Tools whose output is protected, like a diff. */
  readonly skipTools?: readonly string[] | undefined;
  /** Mask probable credentials (the default), also refuse to store a text that has one, or keep them. */
  readonly secrets?: 'mask' | 'refuse' | 'keep' | undefined;
  /** Only the head and tail of larger output are shown. Default 1 GiB. */
  readonly maxInputBytes?: number | undefined;
  /** Only the head and tail of JSON that is nested deeper are shown. Default 512. */
  readonly maxDepth?: number | undefined;
  /** Only the start of a longer diff or file read is shown. No default, but 100000 in the framework adapters. */
  readonly maxProtectedChars?: number | undefined;
  /** Only the head and tail are shown when shortening takes longer. Default 30000. */
  readonly timeoutMs?: number | undefined;
}

export interface CompressOptions extends ShortenOptions {
  /** A question in plain words. The records, rows or sections that match it best are kept first, and whole. */
  readonly query?: string | undefined;
  /** Keeps only these fields of each JSON record, such as `['id', 'user.login']`. */
  readonly fields?: readonly string[] | undefined;
  /** The command that printed the output. Like the other hints, it may be left out. */
  readonly command?: string | undefined;
  /** Its exit status, which the header repeats. Null, as for a killed process, means that there is none. */
  readonly exitCode?: number | null | undefined;
  /** The name of the tool that returned the output. */
  readonly tool?: string | undefined;
  /** Names one context of one agent. With a store, output that was sent there before gets a short notice. */
  readonly session?: string | undefined;
}

/** The flags of `trc pack`, in camelCase. One of the two budgets is required. */
export interface PackOptions extends Budget {
  /** For a section that is not required: whole or a pointer (`fit`, the default), a pointer, or an excerpt. */
  readonly evidence?: EvidenceMode | undefined;
  /** `text` (the default) or `markdown`, in which no text of the document can become markup. */
  readonly format?: SummaryFormat | undefined;
  /** Ids of results that must be there. One that is missing is listed as unknown, and makes the report incomplete. */
  readonly expect?: readonly string[] | undefined;
  /** Credentials are masked in excerpts and in what is stored, unless this is `keep`. */
  readonly secrets?: 'mask' | 'refuse' | 'keep' | undefined;
  /** Default 67108864. */
  readonly maxDocumentBytes?: number | undefined;
  /** Default 10000. */
  readonly maxResults?: number | undefined;
  /** Default 1000. */
  readonly maxSectionsPerResult?: number | undefined;
  /** Default 16777216. */
  readonly maxSectionChars?: number | undefined;
  /** Default 10000. */
  readonly timeoutMs?: number | undefined;
}

/** The options of `ShortenOptions` are defaults for every call of `compress`. */
export interface CompressorOptions extends ShortenOptions {
  /** Where originals are kept. A new `memoryStore()` by default. */
  readonly store?: Store | undefined;
  /** The name of the tool through which your agent restores. Without it, texts name the `trc restore` command. */
  readonly restoreTool?: string | undefined;
}
