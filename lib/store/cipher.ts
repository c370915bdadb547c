import { type CipherGCM, createCipheriv, createDecipheriv, createHmac } from 'node:crypto';
import { TAG_BYTES } from './format.ts';

export const NONCE_BYTES = 12;

/** A value of its own for each purpose, from the one key that the user holds. */
export function derive(key: Uint8Array, purpose: string, input: Uint8Array | string = ''): Buffer {
  return createHmac('sha256', key).update(`${purpose}\0`).update(input).digest();
}

/** A counter is a safe nonce because no two entries share a key. */
export function nonceOf(counter: number): Buffer {
  const nonce = Buffer.alloc(NONCE_BYTES);
  nonce.writeUInt32BE(counter, NONCE_BYTES - 4);
  return nonce;
}

export const startSealing = (key: Uint8Array, nonce: Uint8Array): CipherGCM =>
  createCipheriv('aes-256-gcm', key, nonce);

export function endSealing(cipher: CipherGCM): Buffer {
  cipher.final();
  return cipher.getAuthTag();
}

/** The ciphertext, then its tag. */
export function seal(key: Uint8Array, nonce: Uint8Array, plain: Uint8Array): Buffer {
  const cipher = startSealing(key, nonce);
  return Buffer.concat([cipher.update(plain), endSealing(cipher)]);
}

/** Gives nothing unless the bytes are authentic. */
export function unseal(key: Uint8Array, nonce: Uint8Array, sealed: Uint8Array): Buffer | undefined {
  try {
    const decipher = createDecipheriv('aes-256-gcm', key, nonce, { authTagLength: TAG_BYTES });
    const plain = decipher.setAuthTag(sealed.subarray(-TAG_BYTES)).update(sealed.subarray(0, -TAG_BYTES));
    decipher.final();
    return plain;
  } catch {
    return undefined;
  }
}
