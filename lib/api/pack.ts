import { packDocument } from '../operations/pack.ts';
import type { PackDocument, PackReport } from '../pack/types.ts';
import { packRequestFor } from './pack-request.ts';
import type { PackOptions } from './types.ts';

/**
 * Fits a document of tool results under one budget, and returns the report of `trc pack --json`. The summary is
 * `compressed.text`; `compressed` is null when a limit was exceeded or the required text does not fit.
 * @throws {CompressorError} `BAD_OPTION` with the option's name, or `BAD_DOCUMENT` with a JSON pointer
 */
export function pack(document: PackDocument, options: PackOptions): PackReport {
  const { settings, refit } = packRequestFor(options);
  return packDocument(document, settings, { clock: Date.now }, refit);
}
