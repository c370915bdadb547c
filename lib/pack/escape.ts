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

/** GitHub counts no more backticks than these in the marks of a code span, and in a fence. */
const MOST_MARKS = { span: 80, fence: 255 };

/** Puts text between two lines of more backticks, or else tildes, than it has in a row, so that it cannot close them. */
export function fenced(text: string): string {
  const fence = [...'`~']
    .map((mark) => mark.repeat(Math.max(2, ...runsIn(text, mark)) + 1))
    .find(({ length }) => length <= MOST_MARKS.fence);
  return fence ? `${fence}\n${text}\n${fence}\n` : fenced(brokenUp(text, MOST_MARKS.fence - 1));
}

/** One line as Markdown's inline code, in which nothing is markup. Only as many backticks as opened it can close it. */
export function codeSpan(line: string): string {
  if (line === '') return '';
  const runs = runsIn(line, '`');
  let count = Math.min(Math.max(0, ...runs) + 1, MOST_MARKS.span);
  while (runs.has(count)) count -= 1;
  if (count === 0) return codeSpan(brokenUp(line, MOST_MARKS.span - 1));
  // A renderer takes one space from each end where both have one.
  const space = /^[` ]|[` ]$/.test(line) && line.trim() ? ' ' : '';
  return '`'.repeat(count) + space + line + space + '`'.repeat(count);
}

/** The lengths of the runs of a mark. */
function runsIn(text: string, mark: string): Set<number> {
  return new Set(text.includes(mark) ? text.match(mark === '`' ? /`+/g : /~+/g)?.map(({ length }) => length) : []);
}

/** Where no mark is left that the text does not hold, a backtick is escaped after every so many. */
const brokenUp = (text: string, most: number): string =>
  text.replace(/`+/g, (run) => run.replaceAll('`'.repeat(most + 1), `${'`'.repeat(most)}\\u0060`));
