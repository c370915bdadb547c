import { countLineEnds } from '../../base/text.ts';
import type { ReduceOptions } from '../contract.ts';
import { MOST_TEXT_LINES } from './records.ts';
import { readUpTo } from './scan.ts';

/** A bracket alone on its line above an indented one, or the start of a value that is written on one line. */
const OPENING = /^(?:[{[]\r?\n[ \t]|\{"|\[[{"])/m;
const LEADING_CHARS = 8192;
const TEXT_SHARE = 0.1;

/** Where the first line that opens a document starts, if few lines stand before it. */
export function startOfDocument(text: string): number | undefined {
  const start = text.slice(0, LEADING_CHARS).search(OPENING);
  return start >= 0 && countLineEnds(text.slice(0, start)) <= MOST_TEXT_LINES ? start : undefined;
}

/** Whether a text is one document and a few short lines around it: HTTP headers, say, or a warning on stderr. */
export function isWrappedDocument(text: string, options: ReduceOptions): boolean {
  const start = startOfDocument(text);
  // Among records a pattern takes or leaves a whole one, which here would be all or nothing.
  if (start === undefined || options.keep.length + options.drop.length > 0) return false;
  const { stop, isComplete } = readUpTo(text.slice(start), options);
  const [before, document, after] = [text.slice(0, start), text.slice(start, start + stop), text.slice(start + stop)];
  if (!isComplete || before.length + after.length > TEXT_SHARE * text.length) return false;
  const hasOwnLines = /(?:^|\n)$/.test(before) && (after === '' || document.endsWith('\n'));
  const isOneRecord = /^.\r?\n/.test(document) || !document.trimEnd().includes('\n');
  return hasOwnLines && isOneRecord && countLineEnds(before + after) < MOST_TEXT_LINES;
}
