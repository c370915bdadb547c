import { secretOptions } from './compress.ts';
import { choice, names, type Settled, wholeNumber } from './option.ts';
import { storeOptions } from './store.ts';

export const packOptions = {
  budgetChars: wholeNumber(1, undefined, 'Hard cap on the summary, in characters; this or --budget-tokens is required'),
  evidence: choice(
    ['fit', 'pointer', 'excerpt'],
    'fit',
    'Evidence is whole or a pointer, always a pointer, or whole or an excerpt',
  ),
  format: choice(['text', 'markdown'], 'text', "Plain text, or Markdown as for a CI job's summary"),
  expect: names('Ids of results that must be there; one that is missing makes the report incomplete'),
  maxDocumentBytes: wholeNumber(0, 64 * 2 ** 20, 'Largest document that is read'),
  maxResults: wholeNumber(0, 10_000, 'Most results in a document'),
  maxSectionsPerResult: wholeNumber(0, 1000, 'Most sections in one result'),
  maxSectionChars: wholeNumber(0, 2 ** 24, 'Longest text of one section'),
  timeoutMs: wholeNumber(0, 10_000, 'Give up when packing takes longer'),
};
export type PackSettings = Settled<typeof packOptions> & { readonly budgetChars: number };

/** What `pack --store` heeds besides. */
export const storingOptions = { ...secretOptions, ...storeOptions };
