import { type CipherGCM, createCipheriv, createDecipheriv, createHash, createHmac, randomBytes } from 'node:crypto';
import { orNothing } from '../base/errors.ts';
import type { Codec, Decoded, Encoder, StoredEntry } from './backend.ts';
import { damaged, newerFormat, unavailable, wrongKey } from './errors.ts';
import {
  DIGEST_BYTES,
  entryLengthOf,
  HEADER_BYTES,
  isNewerFormat,
  SEALED_SEGMENT_BYTES,
  SEGMENT_BYTES,
  SIGNATURE,
  segmentsOf,
  TAG_BYTES,
} from './format.ts';

const NONCE_BYTES = 12;
const KEY_ID_BYTES = 8;
const SALT_BYTES = 16;
/** The digest, then the size and the lifetime in 8 bytes each. */
const METADATA_BYTES = 48;

/** Asked on every operation, so that a long-lived process follows a key file that is replaced. */
export interface KeySource {
  /** Makes the key if there is none. */
  forWriting(): Uint8Array;
  forReading(): Uint8Array;
}

export function parseKey(text: string): Uint8Array | undefined {
  const digits = text.trim();
  return /^[0-9a-f]{64}$/i.test(digits) ? Buffer.from(digits, 'hex') : undefined;
}

/** The key in `TRC_KEY`. A bad one fails only when it is used, so the result is still shortened, without a ref. */
export function keyFromText(text: string | undefined): KeySource {
  const load = (): Uint8Array => {
    const key = parseKey(text ?? '');
    if (!key) throw unavailable(text ? 'TRC_KEY must be 64 hex digits' : 'Redis needs TRC_KEY');
    return key;
  };
  return { forWriting: load, forReading: load };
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
      // The nonce is derived from the text, so it is reused only for the same text.
      const nonce = derive(key, 'label-nonce', text).subarray(0, NONCE_BYTES);
      return Buffer.concat([nonce, seal(derive(key, 'label'), nonce, Buffer.from(text))]).toString('base64url');
    },
    readLabel(label) {
      const bytes = Buffer.from(label, 'base64url');
      // Without the key, statistics are still shown, but not the names of tools.
      const key = orNothing(() => derive(keys.forReading(), 'label'));
      return key && unseal(key, bytes.subarray(0, NONCE_BYTES), bytes.subarray(NONCE_BYTES))?.toString();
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

interface Header {
  readonly salt: Buffer;
  /** Derived from the salt, so a segment of one entry is worthless in another. */
  readonly entryKey: Buffer;
  readonly digest: Buffer;
  readonly size: number;
  readonly lifetimeMs: number;
}

const entryKeyOf = (key: Uint8Array, salt: Uint8Array): Buffer => derive(key, 'entry', salt);

const refOf = (digest: Buffer): string => `sha256:${digest.toString('hex')}`;

const keyIdOf = (key: Uint8Array): Buffer => derive(key, 'key-id').subarray(0, KEY_ID_BYTES);

function writeHeader(key: Uint8Array, { salt, entryKey, digest, size, lifetimeMs }: Header): Buffer {
  const metadata = Buffer.alloc(METADATA_BYTES);
  metadata.set(digest);
  metadata.writeBigUInt64BE(BigInt(size), DIGEST_BYTES);
  metadata.writeBigUInt64BE(BigInt(lifetimeMs), DIGEST_BYTES + 8);
  return Buffer.concat([Buffer.from(SIGNATURE), keyIdOf(key), salt, seal(entryKey, nonceOf(0), metadata)]);
}

/** Loads the key last, so that a damaged or newer entry is reported as such even when the key is missing. */
function readHeader(start: Uint8Array, loadKey: () => Uint8Array): Header {
  if (isNewerFormat(start)) throw newerFormat();
  const bytes = Buffer.from(start.subarray(0, HEADER_BYTES));
  if (bytes.length < HEADER_BYTES || bytes.toString('latin1', 0, SIGNATURE.length) !== SIGNATURE) throw damaged();

  const key = loadKey();
  const saltAt = SIGNATURE.length + KEY_ID_BYTES;
  const salt = bytes.subarray(saltAt, saltAt + SALT_BYTES);
  const entryKey = entryKeyOf(key, salt);
  const metadata = unseal(entryKey, nonceOf(0), bytes.subarray(saltAt + SALT_BYTES));
  const keyIdMatches = keyIdOf(key).equals(bytes.subarray(SIGNATURE.length, saltAt));
  // A wrong key fails both checks. If only one fails, the entry was altered.
  if (!metadata || !keyIdMatches) throw metadata || keyIdMatches ? damaged() : wrongKey();
  return {
    salt,
    entryKey,
    digest: metadata.subarray(0, DIGEST_BYTES),
    size: Number(metadata.readBigUInt64BE(DIGEST_BYTES)),
    lifetimeMs: Number(metadata.readBigUInt64BE(DIGEST_BYTES + 8)),
  };
}

/** Derives a separate value for each purpose from the user's one key. */
function derive(key: Uint8Array, purpose: string, input: Uint8Array | string = ''): Buffer {
  return createHmac('sha256', key).update(`${purpose}\0`).update(input).digest();
}

/** A counter is a safe nonce because no two entries share a key. */
function nonceOf(counter: number): Buffer {
  const nonce = Buffer.alloc(NONCE_BYTES);
  nonce.writeUInt32BE(counter, NONCE_BYTES - 4);
  return nonce;
}

const startSealing = (key: Uint8Array, nonce: Uint8Array): CipherGCM => createCipheriv('aes-256-gcm', key, nonce);

function endSealing(cipher: CipherGCM): Buffer {
  cipher.final();
  return cipher.getAuthTag();
}

/** The ciphertext, then its tag. */
function seal(key: Uint8Array, nonce: Uint8Array, plain: Uint8Array): Buffer {
  const cipher = startSealing(key, nonce);
  return Buffer.concat([cipher.update(plain), endSealing(cipher)]);
}

/** Returns undefined if the tag does not match. */
function unseal(key: Uint8Array, nonce: Uint8Array, sealed: Uint8Array): Buffer | undefined {
  return orNothing(() => {
    const decipher = createDecipheriv('aes-256-gcm', key, nonce, { authTagLength: TAG_BYTES });
    const plain = decipher.setAuthTag(sealed.subarray(-TAG_BYTES)).update(sealed.subarray(0, -TAG_BYTES));
    decipher.final();
    return plain;
  });
}
