// The engine counts characters. For a budget in tokens it gets a generous one, and `render` searches down from it.

import { joinBytes } from '../base/bytes.ts';
import { decode } from '../base/decode.ts';
import { startOf } from '../base/text.ts';
import type { ByteSource } from './read.ts';
import { noRoom } from './render.ts';
import type { CompressRequest } from './request.ts';
import { type Cap, MOST_CHARS_PER_TOKEN } from './shrink.ts';

/** The lines that are kept may have longer tokens than the text as a whole; the search allows for this much. */
const TOKEN_LENGTH_SLACK = 4;

/** The request to shorten `text` within a budget in tokens as well. */
export function withTokens(request: CompressRequest, text: string, tokens: Cap): CompressRequest {
  const budgetChars = Math.min(charsFor(text, tokens), request.settings.budgetChars ?? Infinity);
  return { ...request, settings: { ...request.settings, budgetChars }, tokens };
}

/** A budget that the text is within just when it is within the cap, and that leaves the search room enough. */
function charsFor(text: string, cap: Cap): number {
  // Even a text that passes has been through UTF-8, which replaces a lone surrogate.
  const countOf = (part: string): number => cap.sizeOf(part.toWellFormed());
  // Counting is slow, and the start of a long text is nearly always over the cap already.
  let counted = startOf(text, cap.size * MOST_CHARS_PER_TOKEN);
  let tokens = countOf(counted);
  if (tokens <= cap.size && counted !== text) [counted, tokens] = [text, countOf(text)];
  if (tokens <= cap.size) return Math.max(1, text.length);
  const estimate = Math.ceil((TOKEN_LENGTH_SLACK * counted.length * cap.size) / tokens);
  return counted.length > 1 ? Math.min(counted.length - 1, estimate) : noRoom('budgetTokens');
}

/** As much of a stream's start as `withTokens` needs, and a source that gives the whole stream again. */
export async function peekForTokens(source: ByteSource, tokens: Cap): Promise<{ start: string; whole: ByteSource }> {
  const rest = (async function* () {
    return yield* source;
  })();
  const chunks: Uint8Array[] = [];
  // A character takes at most three bytes for each of its units.
  let wanted = 3 * tokens.size * MOST_CHARS_PER_TOKEN;
  let next = await rest.next();
  for (; !next.done; next = await rest.next()) {
    chunks.push(next.value);
    wanted -= next.value.length;
    if (wanted < 0) break;
  }
  async function* whole(): AsyncGenerator<Uint8Array, unknown> {
    yield* chunks;
    return next.done ? next.value : yield* rest;
  }
  return { start: decode(joinBytes(chunks)), whole: whole() };
}
