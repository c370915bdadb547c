import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { toBytes, toText } from '../base/bytes.ts';

/** The source of a pattern for a mask. */
export const MASK = String.raw`\[masked-\d{1,9}\]`;

/** Past this, secrets are no longer remembered. One that comes again then gets a new number, never that of another. */
const REMEMBERED_CHARS = 1 << 20;

/** Numbers the secrets of one input by their first appearance, so that a mask says nothing about a value. */
export class Masks {
  readonly #numbers = new Map<string, number>();
  #rememberedChars = 0;
  #lastNumber = 0;
  #hash: ReturnType<typeof sha256.create> | undefined;

  /** A hash of the secrets so far, if there were any. It must be neither printed nor stored in the clear. */
  get hash(): string | undefined {
    return this.#hash && bytesToHex(this.#hash.clone().digest());
  }

  maskOf(secret: Uint8Array): string {
    // JSON may escape a slash, and it is the same secret.
    const value = toText(secret).replaceAll('\\/', '/');
    return `[masked-${this.#numbers.get(value) ?? this.#add(value)}]`;
  }

  #add(value: string): number {
    this.#hash ??= sha256.create();
    this.#hash.update(toBytes(`${value}\n`));
    this.#lastNumber += 1;
    this.#rememberedChars += value.length;
    if (this.#rememberedChars <= REMEMBERED_CHARS) this.#numbers.set(value, this.#lastNumber);
    return this.#lastNumber;
  }
}
