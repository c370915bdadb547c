import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { toBytes } from './bytes.ts';

/** `sha256:` and all 64 digits. Runs anywhere; code that has Node hashes large input with `node:crypto` instead. */
export function hashOf(content: string | Uint8Array): string {
  return `sha256:${bytesToHex(sha256(typeof content === 'string' ? toBytes(content) : content))}`;
}
