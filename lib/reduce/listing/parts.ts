import { startOf } from '../../base/text.ts';
import type { Part } from '../text/line.ts';
import { startOutsideCodes } from '../text/terminal.ts';

/** A line up to this long stays whole, and no part is longer. */
const MAX_PART_CHARS = 600;
/** Enough to see a tag's name or a colour code that starts just within a part's reach. */
const LOOKAHEAD_CHARS = 48;

/** Where a long line may be split: before any tag of XML, a tag of HTML that starts a block, or a sentence. */
export const PART_STARTS = {
  xml: /<[A-Za-z]/g,
  html: /<(?:h[1-6]|p|li|dt|dd|tr|pre|div|ul|ol|dl|table|section|article|main|header|footer|aside|nav|form|script|style|svg|title|meta|link|body|blockquote)[\s>]/gi,
  text: /(?<=[.!?] |[。！？]|\\n|\},)/g,
} as const;

export interface Place {
  /** The line of the input. */
  readonly number: number;
  readonly part: Part | undefined;
}

/** Splits long lines into parts, which are then read as lines of their own. Where depends only on the line. */
export class PartSplitter {
  readonly #starts: RegExp;
  #unread = '';
  /** The line that is being split, with its length so far. */
  #whole: { chars: number } | undefined;
  /** How many lines of the input have ended. */
  lines = 0;

  /** `starts` is global, and finds where a part may start. */
  constructor(starts: RegExp) {
    this.#starts = starts;
  }

  /** The parts and short lines that are complete, each with a line end, and where each of them lies. */
  push(text: string, isLast: boolean): { text: string; places: Place[] } {
    const isOpen = this.#whole !== undefined || this.#unread + text !== '';
    const unread = this.#unread + text + (isLast && isOpen && !text.endsWith('\n') ? '\n' : '');
    const texts: string[] = [];
    const places: Place[] = [];
    let [at, lineEnd] = [0, unread.indexOf('\n')];
    while (lineEnd >= 0 || unread.length - at > MAX_PART_CHARS + LOOKAHEAD_CHARS) {
      const end = lineEnd < 0 ? unread.length : lineEnd - Number(lineEnd > at && unread[lineEnd - 1] === '\r');
      if (end - at > MAX_PART_CHARS) this.#whole ??= { chars: 0 };
      const reach = unread.slice(at, Math.min(end, at + MAX_PART_CHARS + LOOKAHEAD_CHARS));
      const taken = this.#whole ? this.#firstPartOf(reach) : reach;
      texts.push(taken, '\n');
      places.push({ number: this.lines + 1, part: this.#count(taken.length) });
      at += taken.length;
      if (at < end) continue;
      this.lines += 1;
      this.#whole = undefined;
      at = lineEnd + 1;
      lineEnd = unread.indexOf('\n', at);
    }
    this.#unread = unread.slice(at);
    return { text: texts.join(''), places };
  }

  #firstPartOf(text: string): string {
    this.#starts.lastIndex = Math.max(text.search(/\S/), 0) + 1;
    const next = this.#starts.exec(text)?.index ?? text.length;
    if (next <= MAX_PART_CHARS) return text.slice(0, next);
    const space = text.lastIndexOf(' ', MAX_PART_CHARS - 1);
    const chars = space > MAX_PART_CHARS / 2 ? space + 1 : MAX_PART_CHARS;
    // A part is never empty, even where one code fills it.
    return startOutsideCodes(text, chars) || startOf(text, chars);
  }

  #count(chars: number): Part | undefined {
    const whole = this.#whole;
    if (!whole) return undefined;
    whole.chars += chars;
    return { from: whole.chars - chars, to: whole.chars, whole };
  }
}
