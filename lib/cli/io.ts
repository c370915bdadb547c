import { closeSync, openSync, readSync, writeSync } from 'node:fs';
import { CompressorError, messageOf, orNothing, systemCodeOf } from '../base/errors.ts';
import { LARGE_BYTES, prepareFor } from '../config/v8.ts';

const CHUNK_BYTES = 1 << 18;
const AT_ONCE_BYTES = 1 << 15;

/** The bytes of a file, or of stdin for `-`. Leaving the loop early stops the reading. */
export async function* readInput(file: string, large: number = LARGE_BYTES.otherwise): AsyncGenerator<Uint8Array> {
  const prepare = prepareFor(large);
  try {
    for await (const chunk of file === '-' ? process.stdin : chunksOf(file)) {
      prepare(chunk.length);
      yield chunk;
    }
  } catch (error) {
    const source = file === '-' ? 'stdin' : JSON.stringify(file);
    throw new CompressorError('BAD_FILE', `cannot read ${source} (${systemCodeOf(error) ?? messageOf(error)})`);
  }
}

/** Node's streams take longer to load than a short file takes to read. */
function* chunksOf(file: string): Generator<Uint8Array> {
  const descriptor = openSync(file, 'r');
  try {
    for (;;) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const size = readSync(descriptor, chunk);
      if (size === 0) return;
      // A pipe gives little at a time, and the chunks are kept.
      yield size < CHUNK_BYTES ? Buffer.from(chunk.subarray(0, size)) : chunk;
    }
  } finally {
    closeSync(descriptor);
  }
}

/** Each line as soon as it has ended. `readline` would also end one at U+2028, which JSON may hold as it is. */
export async function* linesIn(source: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const parts: Uint8Array[] = [];
  for await (const chunk of source) {
    let start = 0;
    for (let end = chunk.indexOf(0x0a); end >= 0; end = chunk.indexOf(0x0a, start)) {
      yield Buffer.concat([...parts.splice(0), chunk.subarray(start, end)]);
      start = end + 1;
    }
    parts.push(chunk.subarray(start));
  }
  yield Buffer.concat(parts);
}

/** Writes to stdout and waits for it. Resolves to false once the reader has gone, which is no error. */
export async function print(output: string | Uint8Array): Promise<boolean> {
  const bytes = typeof output === 'string' ? Buffer.from(output) : output;
  // Making the stream takes a twentieth of a short run. It is left to deal with any trouble, and with Windows's console.
  const isShort = bytes.length <= AT_ONCE_BYTES && process.platform !== 'win32';
  const written = (isShort && orNothing(() => writeSync(1, bytes))) || 0;
  return written === bytes.length || printByStream(bytes.subarray(written));
}

function printByStream(output: Uint8Array): Promise<boolean> {
  // The callback hears of a failure; without a listener Node would throw it as well.
  if (process.stdout.listenerCount('error') === 0) process.stdout.on('error', () => {});
  return new Promise((resolve, reject) => {
    process.stdout.write(output, (error) => {
      const code = systemCodeOf(error);
      if (!error || code === 'EPIPE' || code === 'ERR_STREAM_DESTROYED') resolve(!error);
      else reject(new CompressorError('BAD_FILE', `cannot write to stdout (${code ?? error.message})`));
    });
  });
}

/** One line on stderr. */
export function warn(message: string): void {
  console.error('%s', `trc: ${message.replace(/[\0-\x1f\x7f-\x9f\u2028\u2029]+/g, ' ')}`);
}
