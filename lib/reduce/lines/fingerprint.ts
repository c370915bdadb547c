const ESCAPE = 27;
const RETURN = 13;
const ANY_NUMBER = 1;

/** 0 for a letter, 1 for a digit, 2 for anything else. */
const CLASSES = Uint8Array.from({ length: 128 }, (_, code) => {
  if (code >= 48 && code <= 57) return 1;
  return (code | 32) >= 97 && (code | 32) <= 122 ? 0 : 2;
});

/**
 * Hashes a line with its numbers and ids masked and its colours skipped. Every character of the input passes through
 * here and through nothing else unless its line is of a new template, so the result is left in fields: no allocation.
 */
export class Fingerprint {
  key = 0;
  /** A second hash, so that two templates are taken for one only if both collide. */
  check = 0;

  /** False if the line is redrawn or has other escape codes than colours: take it again as displayed. */
  take(text: string, start: number, end: number): boolean {
    let key = 0;
    let check = 0;
    let token = 0;
    let digits = 0;
    let tokenStart = start;
    let isPlain = true;
    for (let at = start; at <= end; at += 1) {
      const code = at < end ? text.charCodeAt(at) : 10;
      const kind = code < 128 ? (CLASSES[code] as number) : 0;
      if (kind !== 2) {
        token = (Math.imul(token, 31) + code) | 0;
        digits += kind;
        continue;
      }
      if (digits > 0) token = digits === at - tokenStart ? numberClass(text, tokenStart, at) : ANY_NUMBER;
      key = (Math.imul(key ^ token, 0x01000193) + code) | 0;
      check = (Math.imul(check, 0x2c1b3c6d) + token + (key >>> 16)) | 0;
      if (code === ESCAPE) {
        at += 2;
        while (at < end && text.charCodeAt(at) < 64) at += 1;
        if (at >= end || text.charCodeAt(at) !== 109) isPlain = false;
      } else if (code === RETURN) isPlain = false;
      token = digits = 0;
      tokenStart = at + 1;
    }
    this.key = key & 0x3fffffff;
    this.check = check;
    return isPlain;
  }
}

/** A lone zero and a 5xx status change what a line means, so they do not share a template with other numbers. */
function numberClass(text: string, start: number, end: number): number {
  const first = text.charCodeAt(start);
  if (end - start === 1 ? first !== 48 : end - start !== 3 || first !== 53) return ANY_NUMBER;
  const before = text.charCodeAt(start - 1);
  const after = text.charCodeAt(end);
  const isFraction = before === 46 || (after === 46 && CLASSES[text.charCodeAt(end + 1)] === 1);
  return isFraction ? ANY_NUMBER : first;
}
