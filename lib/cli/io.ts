import { createReadStream } from 'node:fs';
import { CompressorError, messageOf, systemCodeOf } from '../base/errors.ts';

const CHUNK_BYTES = 1 << 18;

/** The bytes of a file, or of stdin for `-`. Leaving the loop early stops the reading. */
export async function* readInput(file: string): AsyncGenerator<Uint8Array> {
  try {
    yield* file === '-' ? process.stdin : createReadStream(file, { highWaterMark: CHUNK_BYTES });
  } catch (error) {
    const source = file === '-' ? 'stdin' : JSON.stringify(file);
    throw new CompressorError('BAD_FILE', `cannot read ${source} (${systemCodeOf(error) ?? messageOf(error)})`);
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
export function print(output: string | Uint8Array): Promise<boolean> {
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
