import { Readable } from 'node:stream';

const BUFFERED_BYTES = 1 << 18;
/** More than any pipe holds. */
const LAST_BYTES = 1 << 22;

/** What a program writes, as one stream that can be ended before the pipes behind it do. */
export class Capture {
  readonly output: Readable;
  readonly #pipes: Set<Readable>;
  #allowance = BUFFERED_BYTES;
  #late: ((chunk: Uint8Array) => void) | undefined;

  constructor(pipes: readonly Readable[]) {
    this.#pipes = new Set(pipes);
    this.output = new Readable({ highWaterMark: BUFFERED_BYTES, read: () => this.#resume() });
    for (const pipe of pipes) {
      pipe.on('data', (chunk) => this.#take(pipe, chunk));
      pipe.on('error', (error) => this.output.destroy(error));
      pipe.on('close', () => {
        this.#pipes.delete(pipe);
        if (!this.isOpen && !this.#late) this.output.push(null);
      });
    }
  }

  get isOpen(): boolean {
    return this.#pipes.size > 0;
  }

  /** Empties the pipes however slow our reader is, so that closing them loses nothing that is in them now. */
  drain(): void {
    this.#allowance += LAST_BYTES;
    this.#resume();
  }

  /** Ends `output`, and gives whatever still comes to `late`. */
  divert(late: (chunk: Uint8Array) => void): void {
    if (this.isOpen && !this.#late) this.output.push(null);
    this.#late = late;
    this.#resume();
  }

  close(): void {
    for (const pipe of this.#pipes) pipe.destroy();
  }

  #take(pipe: Readable, chunk: Uint8Array): void {
    if (this.#late) this.#late(chunk);
    else if (!this.output.push(chunk) && this.output.readableLength >= this.#allowance) pipe.pause();
  }

  #resume(): void {
    for (const pipe of this.#pipes) pipe.resume();
  }
}
