import { compressText } from '../operations/compress-text.ts';
import type { CompressReport } from '../operations/report.ts';
import { checkCallOptions, checkText } from './options.ts';
import { requestFor } from './request.ts';
import type { CompressOptions } from './types.ts';

/**
 * Shortens raw output, and returns the report of `trc compress --json --no-store`. Nothing is kept, so the text says
 * that the rest is not recoverable; `createCompressor` gives refs.
 * @throws {CompressorError} `BAD_OPTION`, with the option's name
 */
export function compress(text: string, options: CompressOptions = {}): CompressReport {
  const given = checkCallOptions(options);
  return compressText(text, requestFor(checkText(text, 'text'), given));
}
