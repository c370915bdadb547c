import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { hashOf } from '../base/hash.ts';
import type { Codec } from './codec.ts';
import { DIGEST_BYTES, SEGMENT_BYTES } from './format.ts';

/** For bytes that never leave the process: the digest, then the original. It needs nothing of Node. */
export const plainCodec: Codec = {
  headerBytes: DIGEST_BYTES,
  startBytes: DIGEST_BYTES,
  encoder() {
    const hash = sha256.create();
    return {
      push(bytes) {
        hash.update(bytes);
        return [new Uint8Array(bytes)];
      },
      end() {
        const header = hash.digest();
        return { ref: `sha256:${bytesToHex(header)}`, header, last: new Uint8Array() };
      },
    };
  },
  decode: (entry) => ({
    ref: `sha256:${bytesToHex(entry.start)}`,
    size: entry.length - DIGEST_BYTES,
    lifetimeMs: Number.POSITIVE_INFINITY,
    verify: async () => {},
    async *chunks() {
      for (let at = DIGEST_BYTES; at < entry.length; at += SEGMENT_BYTES) yield await entry.read(at, SEGMENT_BYTES);
    },
  }),
  fingerprint: hashOf,
  label: (text) => `=${encodeURIComponent(text)}`,
  readLabel: (label) => decodeURIComponent(label.slice(1)),
};
