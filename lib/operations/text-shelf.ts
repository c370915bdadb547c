import { toBytes } from '../base/bytes.ts';
import type { Shelf } from './restore.ts';

/** Texts that are at hand, in place of a store. Reading them leaves no trace. */
export function textShelf(textOf: (ref: string) => string | Promise<string>): Shelf {
  return {
    async read(ref) {
      const bytes = toBytes(await textOf(ref));
      async function* chunks(): AsyncGenerator<Uint8Array> {
        yield bytes;
      }
      return { ref, size: bytes.length, chunks, close: async () => {} };
    },
    record: async () => {},
  };
}
