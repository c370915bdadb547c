// The one place where input becomes text. It is UTF-8, unless a byte order mark says that it is UTF-16.
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

/** So many bytes of an input's start settle its encoding. */
export const MARK_BYTES = 3;

export const encodingOf = (start: Uint8Array): Encoding => getBOMEncoding(start) ?? 'utf-8';

/** A whole input, without its byte order mark. What is invalid becomes U+FFFD, unless that is `fatal`. */
export const decode = (bytes: Uint8Array, fatal = false): string =>
  new TextDecoder(encodingOf(bytes), { fatal }).decode(bytes);

/** The same for the first piece of an input that was decoded with its mark, so that each character has its bytes. */
export const withoutMark = (start: string): string => (start.startsWith('\ufeff') ? start.slice(1) : start);
