import { type CipherGCM, createHash, randomBytes } from 'node:crypto';
import type { StoredEntry } from './backend.ts';
import { derive, endSealing, NONCE_BYTES, nonceOf, seal, startSealing, unseal } from './cipher.ts';
import type { Codec, Decoded, Encoder } from './codec.ts';
import { damaged } from './failures.ts';
import { entryLengthOf, HEADER_BYTES, SALT_BYTES, SEALED_SEGMENT_BYTES, SEGMENT_BYTES, segmentsOf } from './format.ts';
import { entryKeyOf, readHeader, refOf, writeHeader } from './header.ts';

/** Asked on every operation, so that a long-lived process follows a key file that is replaced. */
export interface KeySource {
  /** Makes the key if there is none. */
  forWriting(): Uint8Array;
  forReading(): Uint8Array;
}

/** AES-256-GCM, in the format of docs/store-format.md. */
export function encryptedCodec(keys: KeySource): Codec {
  return {
    headerBytes: HEADER_BYTES,
    startBytes: HEADER_BYTES + SEALED_SEGMENT_BYTES,
    encoder: () => encoder(keys.forWriting()),
    decode: (entry) => decode(entry, keys),
    fingerprint: (text) => derive(keys.forWriting(), 'fingerprint', text).toString('base64url', 0, 18),
    label(text) {
      const key = keys.forWriting();
      // A nonce that comes from the text repeats only with the text.
      const nonce = derive(key, 'label-nonce', text).subarray(0, NONCE_BYTES);
      return Buffer.concat([nonce, seal(derive(key, 'label'), nonce, Buffer.from(text))]).toString('base64url');
    },
    readLabel(label) {
      const bytes = Buffer.from(label, 'base64url');
      try {
        const key = derive(keys.forReading(), 'label');
        return unseal(key, bytes.subarray(0, NONCE_BYTES), bytes.subarray(NONCE_BYTES))?.toString();
      } catch {
        // The figures are worth showing without their names.
        return undefined;
      }
    },
  };
}

function encoder(key: Uint8Array): Encoder {
  const salt = randomBytes(SALT_BYTES);
  const entryKey = entryKeyOf(key, salt);
  const hash = createHash('sha256');
  let segment: CipherGCM | undefined;
  let size = 0;
  return {
    push(bytes) {
      hash.update(bytes);
      const sealed: Uint8Array[] = [];
      for (let at = 0; at < bytes.length; ) {
        segment ??= startSealing(entryKey, nonceOf(1 + size / SEGMENT_BYTES));
        const part = bytes.subarray(at, at + SEGMENT_BYTES - (size % SEGMENT_BYTES));
        sealed.push(segment.update(part));
        at += part.length;
        size += part.length;
        if (size % SEGMENT_BYTES > 0) continue;
        sealed.push(endSealing(segment));
        segment = undefined;
      }
      return sealed;
    },
    end(lifetimeMs) {
      const digest = hash.digest();
      const header = writeHeader(key, { salt, entryKey, digest, size, lifetimeMs });
      return { ref: refOf(digest), header, last: segment ? endSealing(segment) : new Uint8Array() };
    },
  };
}

function decode(entry: StoredEntry, keys: KeySource): Decoded {
  const header = readHeader(entry.start, keys.forReading);
  const { digest, size, lifetimeMs } = header;

  async function* chunks(): AsyncGenerator<Uint8Array> {
    let { entryKey } = header;
    for (let index = 0; index < segmentsOf(size); ) {
      const offset = HEADER_BYTES + index * SEALED_SEGMENT_BYTES;
      const sealed = index === 0 ? entry.start.subarray(offset) : await entry.read(offset, SEALED_SEGMENT_BYTES);
      const plain = unseal(entryKey, nonceOf(1 + index), sealed);
      if (plain) {
        yield plain;
        index += 1;
        continue;
      }
      // On a server, someone may have stored the same original again, under a new salt, since we began.
      const latest = readHeader(await entry.read(0, HEADER_BYTES), keys.forReading);
      if (index === 0 || latest.entryKey.equals(entryKey) || !latest.digest.equals(digest)) throw damaged();
      entryKey = latest.entryKey;
    }
  }

  async function verify(): Promise<void> {
    if (entry.length !== entryLengthOf(size)) throw damaged();
    const hash = createHash('sha256');
    for await (const chunk of chunks()) hash.update(chunk);
    if (!hash.digest().equals(digest)) throw damaged();
  }

  return { ref: refOf(digest), size, lifetimeMs, verify, chunks };
}
