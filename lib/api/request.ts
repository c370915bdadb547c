import { CompressorError } from '../base/errors.ts';
import type { PackRequest } from '../operations/pack.ts';
import { noRoom } from '../operations/render.ts';
import type { CompressRequest } from '../operations/request.ts';
import type { Cap } from '../operations/shrink.ts';
import { compressOptions } from '../options/compress.ts';
import { packOptions } from '../options/pack.ts';
import { checkOptions, settle } from '../options/read.ts';
import { tokenCapOf, tokenOptions } from './options.ts';
import type { CompressOptions } from './types.ts';

/** The lines that are kept may have longer tokens than the text as a whole; the search allows for this much. */
const TOKEN_LENGTH_SLACK = 4;

/** The request to shorten `text` with options that have been checked. */
export function requestFor(
  text: string,
  options: CompressOptions & { exitCode?: number | undefined },
): CompressRequest {
  const tokens = tokenCapOf(options);
  const budgetChars = tokens ? Math.min(charsFor(text, tokens), options.budgetChars ?? Infinity) : options.budgetChars;
  return { settings: settle(compressOptions, { ...options, budgetChars }), clock: Date.now, agent: 'library', tokens };
}

/** A budget that the text is within just when it is within the cap, and that leaves the search room enough. */
function charsFor(text: string, cap: Cap): number {
  // Even a text that passes has been through UTF-8, which replaces a lone surrogate.
  const tokens = cap.sizeOf(text.toWellFormed());
  if (tokens <= cap.size) return Math.max(1, text.length);
  const estimate = Math.ceil((TOKEN_LENGTH_SLACK * text.length * cap.size) / tokens);
  return text.length > 1 ? Math.min(text.length - 1, estimate) : noRoom('budgetTokens');
}

export function packRequestFor(options: unknown): PackRequest {
  const given = checkOptions({ ...packOptions, ...tokenOptions }, options ?? {});
  const tokens = tokenCapOf(given);
  if (given.budgetChars === undefined && !tokens) {
    throw new CompressorError('BAD_OPTION', 'budgetChars or budgetTokens is required', { option: 'budgetChars' });
  }
  return { ...settle(packOptions, given), tokens };
}
