import { toBytes } from '../base/bytes.ts';
import type { Shelf } from '../engine/restore.ts';
import { findSectionText } from '../pack/find-section.ts';
import { readDocument } from './read-document.ts';

/** The sections of a pack document, in place of a store. Reading them leaves no trace. */
export function documentShelf(file: string, maxDocumentBytes: number): Shelf {
  return {
    async read(ref) {
      const bytes = toBytes(findSectionText(await readDocument(file, maxDocumentBytes), ref));
      async function* chunks(): AsyncGenerator<Uint8Array> {
        yield bytes;
      }
      return { ref, size: bytes.length, chunks, close: async () => {} };
    },
    record: async () => {},
  };
}
