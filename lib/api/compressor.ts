import { toBytes } from '../base/bytes.ts';
import { compressStream } from '../operations/compress.ts';
import { reportOf } from '../operations/outcome.ts';
import { packIntoStore } from '../operations/pack.ts';
import type { CompressReport } from '../operations/report.ts';
import type { RestoreRoute } from '../operations/request.ts';
import { restoreText } from '../operations/restore.ts';
import { text } from '../options/option.ts';
import { checkOptions } from '../options/read.ts';
import type { PackDocument, PackReport } from '../pack/types.ts';
import type { RestoreReport, RestoreSelection } from '../slice/contract.ts';
import { memoryStore } from '../store/memory.ts';
import { checkCallOptions, checkText, checkUpFront, shortenOptions, storeOption } from './options.ts';
import { packRequestFor } from './pack-request.ts';
import { requestFor } from './request.ts';
import type { CompressOptions, CompressorOptions, PackOptions } from './types.ts';

/** Shortens into a store, and restores from it. Each method rejects with a `CompressorError` for a bad option. */
export interface Compressor {
  /** The report of `trc compress --json`. If the store fails, `ref` is null and the text says so. */
  compress(output: string, options?: CompressOptions): Promise<CompressReport>;
  /** The report of `trc pack --store --json`: omitted text is stored, and its line shows the ref. */
  pack(document: PackDocument, options: PackOptions): Promise<PackReport>;
  /**
   * An original, or a part of it. It takes a report's `ref` as it is; null, which means that nothing was stored, is a
   * `BAD_OPTION`. It rejects with `REF_UNKNOWN`, `REF_EXPIRED`, `REF_DAMAGED` or `STORE_UNAVAILABLE`.
   */
  restore(ref: string | null, selection?: RestoreSelection): Promise<RestoreReport>;
}

/** @throws {CompressorError} `BAD_OPTION`, with the option's name */
export function createCompressor(options: CompressorOptions = {}): Compressor {
  const table = { ...shortenOptions, store: storeOption, restoreTool: text('NAME', 'The tool that restores') };
  const { store = memoryStore(), restoreTool: name, ...defaults } = checkUpFront(checkOptions(table, options));
  const restoreRoute: RestoreRoute = name ? { kind: 'tool', name } : { kind: 'shell' };

  return {
    async compress(output, stated = {}) {
      const given = checkUpFront({ ...defaults, ...checkCallOptions(stated) });
      const request = requestFor(checkText(output, 'output'), given, { restoreRoute });
      return reportOf(await compressStream([toBytes(output)], request, store));
    },
    async pack(document, stated) {
      const { settings, refit } = packRequestFor({ countTokens: defaults.countTokens, ...stated });
      return packIntoStore(document, { ...settings, secrets: defaults.secrets }, { clock: Date.now }, store, refit);
    },
    restore: async (ref, selection = {}) => restoreText(store, checkText(ref, 'ref'), selection, restoreRoute),
  };
}
