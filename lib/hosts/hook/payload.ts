import { readSync } from 'node:fs';
import { CompressorError, systemCodeOf } from '../../base/errors.ts';

const STDIN = 0;
const MAX_PAYLOAD_MIB = 32;
const CHUNK_BYTES = 1 << 16;

interface PipeBinding {
  binding(name: 'pipe_wrap'): { Pipe: new (type: number) => { open(fd: number): number } };
}

/**
 * Makes reads of stdin return at once, so that a deadline can end the wait. No documented call is as cheap: a pending
 * `fs.read` holds up `process.exit`, a socket cannot be opened again as `/dev/stdin`, and `process.stdin`, which opens
 * this very handle, first loads Node's streams and sockets, which takes longer than all else in a small call.
 */
function stopBlocking(): void {
  try {
    process.noDeprecation ||= true;
    new ((process as unknown as PipeBinding).binding('pipe_wrap').Pipe)(0).open(STDIN);
  } catch {
    // A Node that withholds the binding gets there the slow way.
    void process.stdin;
  }
}

const pause = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, 1));

/** How many bytes were read: 0 at the end, and nothing if none has come yet. */
function readSome(buffer: Buffer): number | undefined {
  try {
    return readSync(STDIN, buffer);
  } catch (error) {
    if (systemCodeOf(error) === 'EAGAIN') return undefined;
    throw error;
  }
}

/** Reads one JSON value from stdin. Input past the cap is drained, so that the host's write does not fail. */
export async function readPayload(beforeWaiting: () => void): Promise<unknown> {
  stopBlocking();
  const cap = MAX_PAYLOAD_MIB * 2 ** 20;
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  const chunks: Buffer[] = [];
  let size = 0;
  for (let read = readSome(buffer); read !== 0; read = readSome(buffer)) {
    size += read ?? 0;
    if (read !== undefined && size <= cap) {
      chunks.push(Buffer.from(buffer.subarray(0, read)));
    } else {
      beforeWaiting();
      // Input without end must let timers run too.
      await (read === undefined ? pause() : new Promise(setImmediate));
    }
  }
  if (size > cap) throw new CompressorError('BAD_DOCUMENT', `the payload is over ${MAX_PAYLOAD_MIB} MiB`);
  try {
    // `trimStart` drops a byte order mark. A `TextDecoder` would too, but newer Nodes take long to load it.
    return JSON.parse(Buffer.concat(chunks).toString().trimStart());
  } catch {
    throw new CompressorError('BAD_DOCUMENT', 'the payload is not JSON');
  }
}
