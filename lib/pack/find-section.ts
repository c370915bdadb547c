import { CompressorError } from '../base/errors.ts';
import { hashOf } from '../base/hash.ts';
import { shortRef } from '../base/ref.ts';
import { parseDocument } from './document.ts';
import { isSourceHash } from './outline.ts';
import type { PackDocument } from './types.ts';

/** The text of the section whose declared or computed hash is `ref`. It may be given in its short form. */
export function findSectionText(document: unknown, ref: string): string {
  if (!isSourceHash(ref)) {
    throw new CompressorError('BAD_OPTION', 'a hash is algorithm:hex, with 8 to 128 digits', { option: 'ref' });
  }
  const texts = sectionTextsOf(parseDocument(document), ref);
  const [text] = texts;
  if (text !== undefined && texts.length === 1) return text;
  const found =
    text === undefined ? 'is unknown: it names no text' : `is ambiguous: it names ${texts.length} different texts`;
  throw new CompressorError('REF_UNKNOWN', `${ref} ${found} in the document`);
}

/** The different texts that `ref` names. */
export function sectionTextsOf({ results }: PackDocument, ref: string): string[] {
  const wanted = ref.toLowerCase();
  const isWanted = (hash: string): boolean => hash === wanted || shortRef(hash) === wanted;
  const texts = new Set<string>();
  for (const { text, sourceHash = '' } of results.flatMap(({ sections = [] }) => sections)) {
    if (text === undefined) continue;
    const isDeclared = isSourceHash(sourceHash) && isWanted(sourceHash.toLowerCase());
    if (isDeclared || (wanted.startsWith('sha256:') && isWanted(hashOf(text)))) texts.add(text);
  }
  return [...texts];
}
