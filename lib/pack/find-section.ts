import { CompressorError } from '../base/errors.ts';
import { hashOf } from '../base/hash.ts';
import { shortRef } from '../base/ref.ts';
import { parseDocument } from './document.ts';
import { isSourceHash } from './references.ts';

/** The text of the section whose declared or computed hash is `ref`. A SHA-256 may be given in its short form. */
export function findSectionText(document: unknown, ref: string): string {
  if (!isSourceHash(ref)) {
    throw new CompressorError('BAD_OPTION', 'a hash is algorithm:hex, with 8 to 128 digits', { option: 'ref' });
  }
  const wanted = ref.toLowerCase();
  const isSha256 = wanted.startsWith('sha256:');
  const isWanted = (hash: string): boolean => hash === wanted || (isSha256 && shortRef(hash) === wanted);

  const texts = new Set<string>();
  for (const { sections = [] } of parseDocument(document).results) {
    for (const { text, sourceHash = '' } of sections) {
      if (text === undefined) continue;
      const isDeclared = isSourceHash(sourceHash) && isWanted(sourceHash.toLowerCase());
      if (isDeclared || (isSha256 && isWanted(hashOf(text)))) texts.add(text);
    }
  }
  const [text] = texts;
  if (text !== undefined && texts.size === 1) return text;
  const found =
    text === undefined ? 'is unknown: it names no text' : `is ambiguous: it names ${texts.size} different texts`;
  throw new CompressorError('REF_UNKNOWN', `${ref} ${found} in the document`);
}
