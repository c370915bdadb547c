import { toBytes } from '../base/bytes.ts';
import { type Hash, startHash, writeDigest } from '../base/hash.ts';
import { coloursIn, withoutColour } from './plain.ts';
import type { Secret, Span } from './rule.ts';

/** The source of a pattern for a mask. */
export const MASK = String.raw`\[masked-\d{1,9}\]`;
const MASKS = new RegExp(MASK, 'g');

/** Past this, secrets are no longer remembered. One that comes again then gets a new number, never that of another. */
const REMEMBERED_CHARS = 1 << 20;
/** The input's own numbers are remembered up to this, which bounds the memory that they take. */
const HIGHEST_RESERVED = 1 << 20;

/** What to put in place of a part of the text. It has no secret if it renumbers a mask that the input came with. */
export interface Edit {
  readonly start: number;
  readonly end: number;
  readonly mask: string;
  readonly secret?: Secret;
}

/**
 * Numbers the secrets of one input by their first appearance, so that a mask says nothing about a value. It passes over
 * the numbers that the input has used up to the end of the secret's line. A mask that comes later still, with a number
 * that has been given away, gets a new one.
 */
export class Masks {
  readonly #numbers = new Map<string, number>();
  readonly #reserved = new Set<number>();
  #rememberedChars = 0;
  #lastNumber = 0;
  #hash: Hash | undefined;

  /** A hash of the secrets so far, if there were any. It must be neither printed nor stored in the clear. */
  get hash(): string | undefined {
    return this.#hash && writeDigest(this.#hash.clone().digest());
  }

  /** The edits, in order, for the part of `text` that holds these secrets. */
  editsFor(text: string, [from, until]: Span, secrets: readonly Secret[]): Edit[] {
    // The rarest letter of a mask comes first, as that is the one searched for.
    const own = text.includes('ked-') ? [...text.matchAll(MASKS)].filter(({ index }) => index >= from) : [];
    if (own.length + secrets.length === 0) return [];
    const edits: Edit[] = [];
    let [reserved, passed, lineEnd] = [0, 0, 0];
    const reserveUpTo = (place: number): void => {
      for (let mask = own[reserved]; mask && mask.index < place; mask = own[++reserved])
        this.#reserve(numberIn(mask[0]));
    };
    const renumberUpTo = (place: number): void => {
      for (let mask = own[passed]; mask && mask.index < place; mask = own[++passed]) {
        const [start, end] = [mask.index, mask.index + mask[0].length];
        const isCovered = start < (edits.at(-1)?.end ?? 0) || (place < until && end > place);
        if (isCovered || !this.#isGiven(numberIn(mask[0]))) continue;
        reserveUpTo(end);
        edits.push({ start, end, mask: this.#maskOf(mask[0]) });
      }
    };
    for (const secret of secrets) {
      const { start, end, quote = '' } = secret;
      renumberUpTo(start);
      if (own.length > 0 && end > lineEnd) lineEnd = text.indexOf('\n', end) + 1 || text.length;
      reserveUpTo(lineEnd);
      const written = text.slice(start, end);
      // JSON may escape a slash, and it is the same secret.
      const value = withoutColour(written).replaceAll('\\/', '/');
      if (!this.#numbers.has(value)) this.#hash = (this.#hash ?? startHash()).update(toBytes(`${value}\n`));
      // The codes stay, as one of them may end a colour that began earlier.
      edits.push({ start, end, secret, mask: quote + this.#maskOf(value) + quote + coloursIn(written) });
    }
    renumberUpTo(until);
    reserveUpTo(until);
    return edits;
  }

  #isGiven(number: number): boolean {
    return number > 0 && number <= this.#lastNumber && !this.#reserved.has(number);
  }

  #reserve(number: number): void {
    if (number > this.#lastNumber && number <= HIGHEST_RESERVED) this.#reserved.add(number);
  }

  #maskOf(value: string): string {
    return `[masked-${this.#numbers.get(value) ?? this.#add(value)}]`;
  }

  #add(value: string): number {
    do this.#lastNumber += 1;
    while (this.#reserved.has(this.#lastNumber));
    this.#rememberedChars += value.length;
    // A slice would keep its whole block in memory, so the key is a copy.
    if (this.#rememberedChars <= REMEMBERED_CHARS) this.#numbers.set([...value].join(''), this.#lastNumber);
    return this.#lastNumber;
  }
}

const numberIn = (mask: string): number => Number(mask.slice('[masked-'.length, -1));
