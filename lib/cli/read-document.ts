import { isUtf8 } from 'node:buffer';
import { fstatSync, readFileSync, type Stats, statSync } from 'node:fs';
import { joinBytes } from '../base/bytes.ts';
import { decode, encodingOf } from '../base/decode.ts';
import { CompressorError, orNothing } from '../base/errors.ts';
import { findEncodingFault, findJsonFault } from '../base/find-fault.ts';
import { parsedOrNothing } from '../base/json.ts';
import { documentTooLarge, type PackFinding } from '../pack/findings.ts';
import { repeatsAKey } from '../pack/repeated-keys.ts';
import { readInput } from './io.ts';

/** The JSON in a file or, for `-`, on stdin. A document over the limit is an error. */
export async function readDocument(file: string, maxDocumentBytes: number): Promise<unknown> {
  const read = await readWithinLimit(file, maxDocumentBytes);
  if ('document' in read) return read.document;
  const { message, suggestion } = read.tooLarge;
  throw new CompressorError('BAD_FILE', `${message}; ${suggestion}`, { option: 'maxDocumentBytes' });
}

/** Like `readDocument`, but a document over the limit is a finding. It is not read to its end. */
export async function readWithinLimit(
  file: string,
  maxBytes: number,
): Promise<{ readonly document: unknown; readonly bytes: number } | { readonly tooLarge: PackFinding }> {
  const stats = statInput(file);
  if (stats?.isFile() && stats.size > maxBytes) return { tooLarge: documentTooLarge(maxBytes, stats.size) };

  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of readAtOnce(file, stats) ?? readInput(file)) {
    bytes += chunk.length;
    if (bytes > maxBytes) return { tooLarge: documentTooLarge(maxBytes, undefined) };
    chunks.push(chunk);
  }
  return { document: parseJson(joinBytes(chunks), file === '-' ? 'stdin' : JSON.stringify(file)), bytes };
}

/** Starting a stream is a noticeable part of a short run. A file that cannot be read is left to one, which says why. */
function readAtOnce(file: string, stats: Stats | undefined): Uint8Array[] | undefined {
  return file !== '-' && stats?.isFile() && stats.size > 0 ? orNothing(() => [readFileSync(file)]) : undefined;
}

/** The file behind an input, if there is one. Reading it says why there is not. */
export function statInput(file: string): Stats | undefined {
  return orNothing(() => (file === '-' ? fstatSync(0) : statSync(file)));
}

function parseJson(bytes: Uint8Array, source: string): unknown {
  const text = decode(bytes);
  // The message of `JSON.parse` is of no use: it quotes the text, and often has no position.
  const isText = encodingOf(bytes) !== 'utf-8' || isUtf8(bytes);
  const document = isText ? parsedOrNothing(text) : undefined;
  if (document !== undefined && !repeatsAKey(text, document)) return document;

  throw new CompressorError('BAD_DOCUMENT', `${source} ${isText ? findJsonFault(text) : findEncodingFault(bytes)}`);
}
