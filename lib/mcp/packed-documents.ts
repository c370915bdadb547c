import { type ReadableStore, storeOfTexts } from '../operations/restore.ts';
import { sectionTextsOf } from '../pack/find-section.ts';
import type { PackDocument } from '../pack/types.ts';

const DOCUMENTS_HELD = 20;

/**
 * The documents that were last packed. A model cannot name a file to `restore`, so without them the hash in a pointer
 * line would lead nowhere. They stay in memory, as `pack` writes nothing unless it is asked to.
 */
export class PackedDocuments {
  #newestFirst: readonly PackDocument[] = [];

  add(document: PackDocument): void {
    this.#newestFirst = [document, ...this.#newestFirst].slice(0, DOCUMENTS_HELD);
  }

  /** Holds the section that `hash` names in the newest document that has it. None if it names no text, or several. */
  storeWith(hash: string): ReadableStore | undefined {
    for (const document of this.#newestFirst) {
      const [text, ...others] = sectionTextsOf(document, hash);
      if (text !== undefined) return others.length === 0 ? storeOfTexts(() => text) : undefined;
    }
    return undefined;
  }
}
