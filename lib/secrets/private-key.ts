import { withoutColour } from './plain.ts';
import { COLOUR, type Secret } from './rule.ts';

/** It starts with capitals alone, which lets the search skip most of a text. */
const BEGIN = /PRIVATE(?<=BEGIN[^-\n]{1,80}PRIVATE)[^-\n]{4,80}-{5}/g;
/** What that must be once its colour is gone. */
const HEADING = /-BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-{5}$/;
const BASE64 = String.raw`(?:[A-Za-z\d+/=]|\\/|\\u00(?:2[BbFf]|3[Dd]))`;
/** The place where a key ends or the next begins, something to step over, or a run of base64 with the escapes that JSON may put in it. */
const PART = new RegExp(
  String.raw`(?<end>(?=-{5}END|PRIVATE KEY))|(?<run>${BASE64}+(?:(?:${COLOUR}){1,4}${BASE64}+)*)|${COLOUR}|\\u[\da-fA-F]{4}|\\{1,8}[^\\\n]?`,
  'g',
);
const LINE_END = /^(?: ?-{5}END|[^\S\n]*(?:\n|$)|\\|["'\x1b])/;
/** Room for the headers of an encrypted key, and for what a log puts before each line. */
const MAX_GAP = 300;

/**
 * Follows a PEM key from line to line. Only its base64 is masked, so the lines keep their number, their time stamps and
 * their escapes, and a message that merely quotes the first line of a key hides nothing.
 */
export class PrivateKeys {
  #isOpen = false;
  /** Characters since the last part of the key, and the same as it was when that part began. */
  #gap = 0;
  #lastGap = 0;
  #hasBody = false;

  /** The parts of keys that start between `from` and `until`, and where the last thing that it read ends. */
  find(text: string, from: number, until: number): { secrets: Secret[]; end: number } {
    const secrets: Secret[] = [];
    let at = from;
    while (at < until) {
      const pattern = this.#isOpen ? PART : BEGIN;
      pattern.lastIndex = at;
      const match = pattern.exec(text);
      const start = Math.min(match?.index ?? until, until);
      this.#widenGap(start - at);
      if (!match || start === until) return { secrets, end: until };

      const end = start + match[0].length;
      if (pattern === BEGIN) {
        const isKey = HEADING.test(withoutColour(text.slice(Math.max(0, start - 120), end)));
        [this.#isOpen, this.#hasBody, this.#gap] = [isKey, false, 0];
      } else if (match.groups?.end !== undefined) this.#isOpen = false;
      else if (this.#isOpen && match.groups?.run && this.#isBody(withoutColour(match[0]), text.slice(end, end + 20))) {
        secrets.push({ start, end, isContinuation: this.#hasBody });
        [this.#hasBody, this.#lastGap, this.#gap] = [true, this.#gap, 0];
      } else this.#widenGap(end - start);
      at = end;
    }
    return { secrets, end: at };
  }

  #widenGap(chars: number): void {
    this.#gap += chars;
    if (this.#gap > MAX_GAP) this.#isOpen = false;
  }

  #isBody(run: string, after: string): boolean {
    // A number, or a word such as `true`, may be a value of the JSON around a key that was cut short.
    if (/^[\d+eE]+$|^(?:[A-Z]?[a-z]{1,14}|[A-Z]{1,14})$/.test(run)) return false;
    if (run.length >= 60 || /^(?:MI[GHI]|MHc|MC4C|b3Bl)/.test(run)) return true;
    if (run.length >= 32 && /[A-Z]/.test(run) && !/\/[a-z]{3,}\//.test(run)) return true;
    // The short last line has the same text before it as the others.
    return this.#hasBody && this.#gap <= this.#lastGap + 2 && LINE_END.test(after);
  }
}
