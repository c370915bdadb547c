import { derive, nonceOf, seal, unseal } from './cipher.ts';
import { damaged, newerFormat, wrongKey } from './failures.ts';
import {
  DIGEST_BYTES,
  FACTS_BYTES,
  HEADER_BYTES,
  isNewerFormat,
  KEY_ID_BYTES,
  SALT_BYTES,
  SIGNATURE,
} from './format.ts';

export interface Header {
  readonly salt: Buffer;
  /** Derived from the salt, so a segment of one entry is worthless in another. */
  readonly entryKey: Buffer;
  readonly digest: Buffer;
  readonly size: number;
  readonly lifetimeMs: number;
}

export const entryKeyOf = (key: Uint8Array, salt: Uint8Array): Buffer => derive(key, 'entry', salt);

export const refOf = (digest: Buffer): string => `sha256:${digest.toString('hex')}`;

const keyIdOf = (key: Uint8Array): Buffer => derive(key, 'key-id').subarray(0, KEY_ID_BYTES);

export function writeHeader(key: Uint8Array, { salt, entryKey, digest, size, lifetimeMs }: Header): Buffer {
  const facts = Buffer.alloc(FACTS_BYTES);
  facts.set(digest);
  facts.writeBigUInt64BE(BigInt(size), DIGEST_BYTES);
  facts.writeBigUInt64BE(BigInt(lifetimeMs), DIGEST_BYTES + 8);
  return Buffer.concat([Buffer.from(SIGNATURE), keyIdOf(key), salt, seal(entryKey, nonceOf(0), facts)]);
}

/** The key is asked for last, so that an entry which no key could open is reported as what it is. */
export function readHeader(start: Uint8Array, loadKey: () => Uint8Array): Header {
  if (isNewerFormat(start)) throw newerFormat();
  const bytes = Buffer.from(start.subarray(0, HEADER_BYTES));
  if (bytes.length < HEADER_BYTES || bytes.toString('latin1', 0, SIGNATURE.length) !== SIGNATURE) throw damaged();

  const key = loadKey();
  const saltAt = SIGNATURE.length + KEY_ID_BYTES;
  const salt = bytes.subarray(saltAt, saltAt + SALT_BYTES);
  const entryKey = entryKeyOf(key, salt);
  const facts = unseal(entryKey, nonceOf(0), bytes.subarray(saltAt + SALT_BYTES));
  const namesThisKey = keyIdOf(key).equals(bytes.subarray(SIGNATURE.length, saltAt));
  // Another key fails both checks. Failing only one takes a changed byte.
  if (!facts || !namesThisKey) throw facts || namesThisKey ? damaged() : wrongKey();
  return {
    salt,
    entryKey,
    digest: facts.subarray(0, DIGEST_BYTES),
    size: Number(facts.readBigUInt64BE(DIGEST_BYTES)),
    lifetimeMs: Number(facts.readBigUInt64BE(DIGEST_BYTES + 8)),
  };
}
