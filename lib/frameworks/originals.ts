// Version 11 imports a Node module, and the adapters also run where there is none.
import { LRUCache } from 'lru-cache';
import type { ShortenOptions } from '../api/types.ts';
import { CompressorError, isCompressorError } from '../base/errors.ts';
import { shortRef } from '../base/ref.ts';
import { storeText } from '../operations/keep.ts';
import type { Original, Store, Usage } from '../store/contract.ts';

/** These strings are mostly the application's own, so holding them costs little while a conversation lasts. */
const HELD_CHARS = 2 ** 25;

/** A store that is refilled from the application's history, so that a ref works for as long as it is being sent. */
export function refilling(store: Store, secrets: ShortenOptions['secrets']) {
  // For a store too small for a whole history, which drops one original as it is given the next.
  const held = new LRUCache<string, string>({ maxSize: HELD_CHARS });

  async function readOrRefill(ref: string, text: string | undefined): Promise<Original> {
    try {
      return await store.read(ref);
    } catch (error) {
      if (text === undefined || !isCompressorError(error) || error.code === 'STORE_UNAVAILABLE') throw error;
      const recovery = await storeText(store, text, secrets);
      if ('reason' in recovery) throw new CompressorError('STORE_UNAVAILABLE', recovery.reason);
      return store.read(ref);
    }
  }

  return {
    /** Notes that `ref`, which is about to be sent, stands for `text`. */
    hold: (ref: string, text: string) => held.set(shortRef(ref), text, { size: Math.min(HELD_CHARS, text.length + 1) }),
    /** Renews an original, or stores it again if the store has lost it. */
    renew: async (ref: string, text: string) => (await readOrRefill(ref, text)).close(),
    read: (ref: string) => readOrRefill(ref, held.get(shortRef(ref).toLowerCase())),
    record: (usage: Usage) => store.record(usage),
  };
}
