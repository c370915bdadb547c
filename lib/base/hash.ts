// SHA-256 that runs anywhere. Code that has Node hashes large input with `node:crypto` instead.
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { toBytes } from './bytes.ts';

export type Hash = ReturnType<typeof sha256.create>;

export const startHash = (): Hash => sha256.create();

/** `sha256:` and all 64 digits. */
export const writeDigest = (digest: Uint8Array): string => `sha256:${bytesToHex(digest)}`;

export function hashOf(content: string | Uint8Array): string {
  return writeDigest(sha256(typeof content === 'string' ? toBytes(content) : content));
}
