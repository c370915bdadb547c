import { toBytes } from '../base/bytes.ts';
import { isCompressorError } from '../base/errors.ts';
import type { Recovery } from '../base/ref.ts';
import type { CompressSettings } from '../options/compress.ts';
import { createScreen } from '../secrets/screen.ts';
import type { EntryWriter, Store } from '../store/contract.ts';

/** As much of a store as shortening needs. */
export type Keeper = Pick<Store, 'begin'> & Partial<Pick<Store, 'noteSent' | 'runs'>>;

export const NOT_STORED: Recovery = { reason: 'storing is off', byChoice: true };

/** Stores one original. It never rejects: a store that fails costs the ref, and not the result. */
export class OriginalWriter {
  readonly #store: Keeper | undefined;
  readonly #refusesSecrets: boolean;
  #entry: EntryWriter | undefined;
  #lost: Recovery | undefined;

  constructor(store: Keeper | undefined, secrets: CompressSettings['secrets']) {
    this.#store = store;
    this.#refusesSecrets = secrets === 'refuse';
  }

  async write(chunks: readonly Uint8Array[]): Promise<void> {
    if (!this.#store || this.#lost || chunks.length === 0) return;
    try {
      this.#entry ??= await this.#store.begin();
      for (const chunk of chunks) await this.#entry.write(chunk);
    } catch (error) {
      await this.giveUp(reasonOf(error));
    }
  }

  /** Writes the last chunks and commits. `masks` is the number of secrets that the whole original held. */
  async finish(chunks: readonly Uint8Array[], masks: number): Promise<Recovery> {
    if (this.#refusesSecrets && masks > 0) return this.giveUp('it holds a secret');
    await this.write(chunks);
    if (!this.#store || this.#lost) return this.#lost ?? NOT_STORED;
    try {
      this.#entry ??= await this.#store.begin();
      return { ref: await this.#entry.commit() };
    } catch (error) {
      return this.giveUp(reasonOf(error));
    }
  }

  async giveUp(reason: string): Promise<Recovery> {
    this.#lost = { reason };
    await this.#entry?.abort();
    return this.#lost;
  }
}

/** Only our own errors are sure to be short, and free of paths and passwords. */
function reasonOf(error: unknown): string {
  return isCompressorError(error) ? error.message : 'the store failed';
}

/** A text as the engine would get it from a stream. With `replyTo`, it keeps its handles. */
export function maskText(
  text: string,
  isMasking = true,
  replyTo?: string,
): { readonly text: string; readonly masks: number } {
  const screen = createScreen(isMasking, replyTo);
  const blocks = [...screen.push(toBytes(text)), ...screen.end()];
  return { text: blocks.map((block) => block.text).join(''), masks: screen.masks };
}

/** Masks and stores a whole text. */
export async function storeText(
  store: Keeper | undefined,
  text: string,
  secrets: CompressSettings['secrets'] = 'mask',
): Promise<Recovery & { readonly masks: number }> {
  const screen = createScreen(secrets !== 'keep');
  const chunks = [...screen.push(toBytes(text)), ...screen.end()].map((block) => block.bytes);
  return { ...(await new OriginalWriter(store, secrets).finish(chunks, screen.masks)), masks: screen.masks };
}
