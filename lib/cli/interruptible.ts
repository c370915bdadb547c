import { LARGE_BYTES } from '../config/v8.ts';
import { readInput, warn } from './io.ts';

const SIGNALS: readonly NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP'];
/** Ctrl-C reaches the program that writes to us as well, and its last words are often the ones that matter. */
const LAST_WORDS_MS = 1000;

/** An input that a signal to stop ends early, so that what has come so far is still printed. A second one stops us. */
export class InterruptibleInput {
  readonly #file: string;
  #signal: NodeJS.Signals | undefined;

  constructor(file: string) {
    this.#file = file;
  }

  get wasInterrupted(): boolean {
    return this.#signal !== undefined;
  }

  async *read(): AsyncGenerator<Uint8Array> {
    // A file is still there after an interrupt, and a pipe's text is not.
    if (this.#file !== '-') return yield* readInput(this.#file, LARGE_BYTES.forEngine);
    let isCut = false;
    const cut = (): void => {
      isCut = true;
      process.stdin.destroy();
    };
    const onSignal = (signal: NodeJS.Signals): void => {
      for (const name of SIGNALS) process.off(name, onSignal);
      this.#signal = signal;
      setTimeout(cut, LAST_WORDS_MS).unref();
    };
    for (const name of SIGNALS) process.on(name, onSignal);
    try {
      yield* readInput(this.#file, LARGE_BYTES.forEngine);
    } catch (error) {
      if (!isCut) throw error;
    } finally {
      for (const name of SIGNALS) process.off(name, onSignal);
    }
  }

  /** Ends this process by the signal that it was sent, so that a shell stops its script as it would have. */
  endIfInterrupted(): void {
    if (!this.#signal) return;
    warn('interrupted, so this is only the input so far');
    process.kill(process.pid, this.#signal);
  }
}
