/** Controls but tab, LF and CR; bidirectional marks; other line separators; halves of a surrogate pair. */
const UNSAFE = String.raw`\0-\x08\v\f\x0e-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff`;
const UNSAFE_IN_TEXT = new RegExp(String.raw`[${UNSAFE}]|\r(?!\n)`, 'gu');
const UNSAFE_IN_LINE = new RegExp(String.raw`[${UNSAFE}\t\n\r]`, 'u');
/** What would let a label pass for an indent, a fence, a quoted label, or a label and what follows it. */
const LIKE_STRUCTURE = /^[\s"`~]|\s$|:(?:\s|$)/;

/** Text as the summary shows it: exact, but for characters that a terminal would act on or could not encode. */
export function escapeText(text: string): string {
  return text.replace(UNSAFE_IN_TEXT, (unsafe) => `\\u${unsafe.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Whether a text can stand in a line of ours as it is. */
export function isOneSafeLine(text: string): boolean {
  return !UNSAFE_IN_LINE.test(text);
}

/** An id, tool or name. One that could be misread is written as a JSON string. */
export function escapeLabel(label: string): string {
  return isOneSafeLine(label) && !LIKE_STRUCTURE.test(label) ? label : escapeText(JSON.stringify(label));
}

/** Puts text between two lines of more backticks than it has in a row, so that it cannot close them. */
export function fenced(text: string): string {
  const fence = backticksAround(text, 3);
  return `${fence}\n${text}\n${fence}\n`;
}

/** One line as Markdown's inline code, in which nothing is markup. */
export function codeSpan(line: string): string {
  if (line === '') return '';
  const ticks = backticksAround(line, 1);
  // A renderer takes one space from each end where both have one.
  const space = /^[` ]|[` ]$/.test(line) && line.trim() ? ' ' : '';
  return ticks + space + line + space + ticks;
}

function backticksAround(text: string, least: number): string {
  let count = least;
  for (const [run] of text.matchAll(/`+/g)) count = Math.max(count, run.length + 1);
  return '`'.repeat(count);
}
