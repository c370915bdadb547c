import { type ReadableStore, storeOfTexts } from '../operations/restore.ts';
import { findSectionText } from '../pack/document.ts';
import { readDocument } from './read-document.ts';

/** The sections of a pack document, in place of a store. */
export function documentStore(file: string, maxDocumentBytes: number): ReadableStore {
  return storeOfTexts(async (ref) => findSectionText(await readDocument(file, maxDocumentBytes), ref));
}
