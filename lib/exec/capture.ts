import { Readable } from 'node:stream';

const BUFFERED_BYTES = 1 << 18;
/** More than any pipe holds. */
const LAST_BYTES = 1 << 22;

/** What a program writes, as one stream that can be ended before the pipes behind it do. */
export class Capture {
  output = this.#newOutput();
  readonly #pipes: Set<Readable>;
  #allowance = BUFFERED_BYTES;

  constructor(pipes: readonly Readable[]) {
    this.#pipes = new Set(pipes);
    for (const pipe of pipes) {
      pipe.on('data', (chunk) => {
        if (!this.output.push(chunk) && this.output.readableLength >= this.#allowance) pipe.pause();
      });
      pipe.on('error', (error) => this.output.destroy(error));
      pipe.on('close', () => {
        this.#pipes.delete(pipe);
        if (!this.isOpen) this.output.push(null);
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

  /** Ends `output`, and puts a new one in its place for whatever still comes. */
  cut(): void {
    if (this.isOpen) this.output.push(null);
    this.output = this.#newOutput();
    if (!this.isOpen) this.output.push(null);
  }

  close(): void {
    for (const pipe of this.#pipes) pipe.destroy();
  }

  #newOutput(): Readable {
    return new Readable({ highWaterMark: BUFFERED_BYTES, read: () => this.#resume() });
  }

  #resume(): void {
    for (const pipe of this.#pipes) pipe.resume();
  }
}
