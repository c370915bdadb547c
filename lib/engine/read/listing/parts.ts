// A whole document is often one line. Such a line is split into parts, which are then read as lines of their own.
import { startOf } from '../../../base/text.ts';
import { append, type Line } from '../../input/lines.ts';

/** A line up to this long stays whole, and no part is longer. */
const PART_CHARS = 600;
/** Enough to see the name of a tag that starts just within a part's reach. */
const LOOKAHEAD_CHARS = 16;

/** Where a long line may be split: before any tag of XML, a tag of HTML that starts a block, a record, or a sentence. */
export const PART_STARTS = {
  xml: /<[A-Za-z]/g,
  html: /<(?:h[1-6]|p|li|dt|dd|tr|pre|div|ul|ol|dl|table|section|article|main|header|footer|aside|nav|form|script|style|svg|title|meta|link|body|blockquote)[\s>]|(?<=<\/(?:script|style)>)/gi,
  literal: /(?<=[[(,] ?)(?=\{|[A-Z]\w{0,40}\()|(?<=[}\]], )(?=['\w])/g,
  sentences: /(?<=[.!?] |[。！？]|\\n|\},)/g,
} as const;

export function splitLongLines(lines: readonly Line[], starts: RegExp): Line[] {
  const parts: Line[] = [];
  for (const { number, stamp, whole, before, after } of lines) {
    let at = 0;
    do {
      const part =
        whole.length <= PART_CHARS ? whole : firstPartOf(whole.slice(at, at + PART_CHARS + LOOKAHEAD_CHARS), starts);
      append(parts, number, at === 0 ? stamp : '', part, {
        before: before + at,
        after: after + whole.length - at - part.length,
      });
      at += part.length;
    } while (at < whole.length);
  }
  return parts;
}

function firstPartOf(text: string, starts: RegExp): string {
  starts.lastIndex = Math.max(text.search(/\S/), 0) + 1;
  const next = starts.exec(text)?.index ?? text.length;
  if (next <= PART_CHARS) return text.slice(0, next);
  const comma = text.lastIndexOf(", '", PART_CHARS - 2) + 1;
  const space = comma > PART_CHARS / 2 ? comma : text.lastIndexOf(' ', PART_CHARS - 1);
  return startOf(text, space > PART_CHARS / 2 ? space + 1 : PART_CHARS);
}
