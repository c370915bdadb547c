import { toBytes } from '../base/bytes.ts';
import { patternsOf } from '../base/pattern.ts';
import { compressStream, compressText, recordSaving } from '../operations/compress.ts';
import { reportOf } from '../operations/outcome.ts';
import { packDocument, packIntoStore } from '../operations/pack.ts';
import type { CompressReport } from '../operations/report.ts';
import type { RestoreRoute } from '../operations/request.ts';
import { restoreText } from '../operations/restore.ts';
import { restoreTool } from '../options/compress.ts';
import { checkOptions } from '../options/option.ts';
import type { PackDocument, PackReport } from '../pack/types.ts';
import type { RestoreReport, RestoreSelection } from '../restore/contract.ts';
import { memoryStore } from '../store/memory.ts';
import { createHistory } from './history.ts';
import type { HistoryAnswer, HistoryOptions } from './history-types.ts';
import {
  checkCallOptions,
  checkText,
  checkUpFront,
  packRequestFor,
  requestFor,
  shortenOptions,
  storeOption,
} from './options.ts';
import type { CompressOptions, CompressorOptions, PackOptions } from './types.ts';

/**
 * Shortens raw output, and returns the report of `trc compress --json --no-store`. Nothing is kept, so the text says
 * that the rest is not recoverable; `createCompressor` gives refs.
 * @throws {CompressorError} `BAD_OPTION`, with the option's name
 */
export function compress(text: string, options: CompressOptions = {}): CompressReport {
  const given = checkCallOptions(options);
  return reportOf(compressText(text, requestFor(checkText(text, 'text'), given), patternsOf(given)));
}

/**
 * Fits a document of tool results under one budget, and returns the report of `trc pack --json`. The summary is
 * `compressed.text`; `compressed` is null when a limit was exceeded or the required text does not fit.
 * @throws {CompressorError} `BAD_OPTION` with the option's name, or `BAD_DOCUMENT` with a JSON pointer
 */
export function pack(document: PackDocument, options: PackOptions): PackReport {
  return packDocument(document, packRequestFor(options), { clock: Date.now });
}

/** Shortens into a store, and restores from it. Each method rejects with a `CompressorError` for a bad option. */
export interface Compressor {
  /** The report of `trc compress --json`. If the store fails, `ref` is null and the text says so. */
  compress(output: string, options?: CompressOptions): Promise<CompressReport>;
  /** The report of `trc pack --store --json`: omitted text is stored, and its line shows the ref. */
  pack(document: PackDocument, options: PackOptions): Promise<PackReport>;
  /**
   * The request to send in place of `body`, which is one of Anthropic Messages, OpenAI Chat Completions, OpenAI Responses
   * or Gemini. `body` holds the originals, and is never changed. It rejects with `BAD_DOCUMENT` if that is no request.
   */
  history<Body extends object>(body: Body, options?: HistoryOptions): Promise<HistoryAnswer<Body>>;
  /**
   * An original, or a part of it. It takes a report's `ref` as it is; null, which means that nothing was stored, is a
   * `BAD_OPTION`. It rejects with `REF_UNKNOWN`, `REF_EXPIRED`, `REF_DAMAGED` or `STORE_UNAVAILABLE`.
   */
  restore(ref: string | null, selection?: RestoreSelection): Promise<RestoreReport>;
}

/** @throws {CompressorError} `BAD_OPTION`, with the option's name */
export function createCompressor(options: CompressorOptions = {}): Compressor {
  const table = { ...shortenOptions, store: storeOption, restoreTool };
  const stated = checkUpFront(checkOptions(table, options));
  const { store = memoryStore(), restoreTool: name, ...defaults } = stated;
  const restoreRoute: RestoreRoute = name ? { kind: 'tool', name } : { kind: 'shell' };

  return {
    async compress(output, stated = {}) {
      const given = checkUpFront({ ...defaults, ...checkCallOptions(stated) });
      const request = { ...requestFor(checkText(output, 'output'), given), restoreRoute };
      const outcome = await compressStream([toBytes(output)], request, store);
      await recordSaving(store, outcome, given.tool);
      return reportOf(outcome);
    },
    async pack(document, stated) {
      const request = packRequestFor({ countTokens: defaults.countTokens, ...stated });
      return packIntoStore(
        document,
        { ...request, secrets: request.secrets ?? defaults.secrets },
        { clock: Date.now },
        store,
      );
    },
    history: createHistory(stated, store),
    restore: async (ref, selection = {}) => restoreText(store, checkText(ref, 'ref'), selection, restoreRoute),
  };
}
