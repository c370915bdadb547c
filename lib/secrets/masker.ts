import { joinBytes, toBytes } from '../base/bytes.ts';
import { skipChars } from '../base/utf8.ts';
import { Cues } from './cues.ts';
import { PRIVATE_KEY_CUES, PrivateKeys } from './private-key.ts';
import { MASK, type Rule, type Secret } from './rule.ts';
import { createRules } from './rules.ts';

const LF = 0x0a;
/** The bit of the private key's cues. The rules have those above it. */
const KEY_BIT = 1;

export type Decode = (bytes: Uint8Array) => string;

/** The rules and their cues. Building them takes longer than screening a short text, and they hold no state. */
let table: { readonly rules: readonly Rule[]; readonly cues: Cues } | undefined;

function buildTable(): NonNullable<typeof table> {
  const rules = createRules();
  return { rules, cues: new Cues([PRIVATE_KEY_CUES, ...rules.map((rule) => rule.cues)]) };
}

/** Masks the secrets in the stretches of one stream, which it must be given in order. */
export class Masker {
  masks = 0;
  readonly #table: NonNullable<typeof table>;
  readonly #keys = new PrivateKeys();
  readonly #decode: Decode;

  constructor(decode: Decode) {
    table ??= buildTable();
    this.#table = table;
    this.#decode = decode;
  }

  /** Masks whole lines. Returns `bytes` itself if they hold no secret. */
  maskLines(bytes: Uint8Array): Uint8Array {
    const view = viewOf(bytes);
    const secrets: Secret[] = [];
    for (let from = 0; from < bytes.length; ) {
      const cue = this.#keys.isOpen ? from : this.#nextCue(view, from);
      if (cue < 0) break;
      const start = cue > from ? bytes.lastIndexOf(LF, cue - 1) + 1 : from;
      from = bytes.indexOf(LF, cue) + 1 || bytes.length;
      const line = bytes.subarray(start, from);
      for (const secret of this.#find(line, 0, line.length).secrets) secrets.push(moved(secret, start));
    }
    return this.#apply(bytes, secrets);
  }

  /**
   * Masks a part of a huge line, with the bytes around it in sight. It ends at `until`, or after a secret that lies
   * across that place.
   */
  maskPart(bytes: Uint8Array, from: number, until: number): { masked: Uint8Array; end: number } {
    const { secrets, end } = this.#find(bytes, from, until);
    const inPart = secrets.map((secret) => moved(secret, -from));
    return { masked: this.#apply(bytes.subarray(from, end), inPart), end };
  }

  #nextCue(view: DataView, from: number): number {
    const { cues } = this.#table;
    let at = cues.next(view, from);
    while (at >= 0 && cues.ownersAt(view, at) === 0) at = cues.next(view, at + 2);
    return at;
  }

  #ownersIn(line: Uint8Array): number {
    const { cues } = this.#table;
    const view = viewOf(line);
    let owners = 0;
    for (let at = cues.next(view, 0); at >= 0; at = cues.next(view, at + 2)) owners |= cues.ownersAt(view, at);
    return owners;
  }

  /** The secrets of one line, in order and apart. All offsets are in bytes. */
  #find(line: Uint8Array, from: number, until: number): { secrets: Secret[]; end: number } {
    const text = this.#decode(line);
    const first = from > 0 ? this.#decode(line.subarray(0, from)).length : 0;
    const limit = text.length - (until < line.length ? this.#decode(line.subarray(until)).length : 0);
    const owners = this.#ownersIn(line);
    const keyed = this.#keys.isOpen || owners & KEY_BIT ? this.#keys.find(text, first, limit) : undefined;
    const { secrets = [], end = limit } = keyed ?? {};
    this.#table.rules.forEach((rule, index) => {
      if (owners & (KEY_BIT << (index + 1))) secrets.push(...secretsBy(rule, text, first, end));
    });
    if (secrets.length === 0 && end === limit) return { secrets, end: until };

    let [chars, bytes] = [0, 0];
    const toOffset = (index: number): number => {
      bytes = text.length === line.length ? index : skipChars(line, bytes, index - chars);
      chars = index;
      return bytes;
    };
    const inBytes = merged(secrets).map((one) => ({ ...one, start: toOffset(one.start), end: toOffset(one.end) }));
    return { secrets: inBytes, end: toOffset(Math.max(end, chars)) };
  }

  #apply(bytes: Uint8Array, secrets: readonly Secret[]): Uint8Array {
    if (secrets.length === 0) return bytes;
    const parts: Uint8Array[] = [];
    let at = 0;
    for (const { start, end, quote = '', isContinuation } of secrets) {
      parts.push(bytes.subarray(at, start), toBytes(quote + MASK + quote));
      at = end;
      if (!isContinuation) this.masks += 1;
    }
    return joinBytes([...parts, bytes.subarray(at)]);
  }
}

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

const moved = (secret: Secret, by: number): Secret => ({ ...secret, start: secret.start + by, end: secret.end + by });

function secretsBy({ pattern, locate }: Rule, text: string, from: number, until: number): Secret[] {
  const secrets: Secret[] = [];
  pattern.lastIndex = from;
  for (let match = pattern.exec(text); match && match.index < until; match = pattern.exec(text)) {
    const secret = locate(match);
    if (!secret) continue;
    secrets.push(secret);
    pattern.lastIndex = Math.max(pattern.lastIndex, secret.end);
  }
  return secrets;
}

/** Several rules may find one secret, each to its own extent. */
function merged(secrets: Secret[]): Secret[] {
  const apart: Secret[] = [];
  for (const secret of secrets.sort((a, b) => a.start - b.start)) {
    const last = apart.at(-1);
    if (last && secret.start < last.end) apart[apart.length - 1] = { ...last, end: Math.max(last.end, secret.end) };
    else apart.push(secret);
  }
  return apart;
}
