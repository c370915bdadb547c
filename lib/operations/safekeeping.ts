import { isCompressorError } from '../base/errors.ts';
import type { EntryWriter, Store } from '../store/contract.ts';
import type { Recovery } from './header.ts';

export const NOT_STORED: Recovery = { reason: 'storing is off', byChoice: true };

/** Stores one original. A store that fails costs the ref, never the result. */
export class Safekeeping {
  readonly #store: Store | undefined;
  #writer: EntryWriter | undefined;
  #lost: Recovery | undefined;

  constructor(store: Store | undefined) {
    this.#store = store;
  }

  async write(chunks: readonly Uint8Array[]): Promise<void> {
    if (!this.#store || this.#lost || chunks.length === 0) return;
    try {
      this.#writer ??= await this.#store.begin();
      for (const chunk of chunks) await this.#writer.write(chunk);
    } catch (error) {
      await this.giveUp(reasonOf(error));
    }
  }

  async commit(): Promise<Recovery> {
    if (!this.#store || this.#lost) return this.#lost ?? NOT_STORED;
    try {
      this.#writer ??= await this.#store.begin();
      return { ref: await this.#writer.commit() };
    } catch (error) {
      return this.giveUp(reasonOf(error));
    }
  }

  async giveUp(reason: string): Promise<Recovery> {
    this.#lost = { reason };
    await this.#writer?.abort();
    return this.#lost;
  }
}

/** Only our own errors are sure to be short, and free of paths and passwords. */
function reasonOf(error: unknown): string {
  return isCompressorError(error) ? error.message : 'the store failed';
}
