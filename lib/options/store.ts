import { positiveNumber, type Settled, wholeNumber } from './option.ts';

export const storeOptions = {
  storeMaxEntryBytes: wholeNumber(1, 128 * 2 ** 20, 'Largest original that is kept'),
  storeMaxBytes: wholeNumber(1, 2 ** 30, 'Most bytes that the store holds'),
  storeMaxEntries: wholeNumber(1, 5000, 'Most originals that the store holds'),
  storeTtlHours: positiveNumber(168, 'Hours that an original is kept after its last use'),
};
export type StoreSettings = Settled<typeof storeOptions>;
