import { CompressorError, isCompressorError, systemCodeOf } from '../base/errors.ts';

const NO_WAY_BACK = 'it cannot be restored; run the tool again';

const SYSTEM_ERRORS: Readonly<Record<string, string>> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file size limit was reached',
  EROFS: 'the store is read-only',
  EACCES: 'no permission for the store',
  EPERM: 'no permission for the store',
  ENOTDIR: 'a file is where the store needs a folder',
};

export const unavailable = (why: string): CompressorError => new CompressorError('STORE_UNAVAILABLE', why);

export const unknownRef = (): CompressorError =>
  new CompressorError('REF_UNKNOWN', `unknown ref: this store has no record of it, so ${NO_WAY_BACK}`);

export const expired = (): CompressorError =>
  new CompressorError('REF_EXPIRED', `the original expired (--store-ttl-hours), so ${NO_WAY_BACK}`);

export const evicted = (): CompressorError =>
  new CompressorError('REF_EXPIRED', `the original expired early, evicted to make room for others, so ${NO_WAY_BACK}`);

export const damaged = (): CompressorError =>
  new CompressorError('REF_DAMAGED', 'the stored original is damaged; shortening the same output again repairs it');

export const wrongKey = (): CompressorError => unavailable('wrong key: the original was stored under another key');

export const newerFormat = (): CompressorError =>
  unavailable('the entry has a newer format version; upgrade tool-result-compressor');

/** Replaces the error of a failed system call with one of ours, because Node's message includes a path. */
export async function wrapErrors<Value>(work: () => Value | Promise<Value>): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    const code = systemCodeOf(error);
    if (isCompressorError(error) || !code) throw error;
    throw unavailable(`${SYSTEM_ERRORS[code] ?? 'the store failed'} (${code})`);
  }
}

/** Ignores errors. For bookkeeping, which must never make a write or a read fail. */
export async function bestEffort<Value>(work: () => Value | Promise<Value>): Promise<Value | undefined> {
  try {
    return await work();
  } catch {
    return undefined;
  }
}
