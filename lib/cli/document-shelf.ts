import type { Shelf } from '../operations/restore.ts';
import { textShelf } from '../operations/text-shelf.ts';
import { findSectionText } from '../pack/find-section.ts';
import { readDocument } from './read-document.ts';

/** The sections of a pack document, in place of a store. */
export function documentShelf(file: string, maxDocumentBytes: number): Shelf {
  return textShelf(async (ref) => findSectionText(await readDocument(file, maxDocumentBytes), ref));
}
