import stripAnsi from 'strip-ansi';

/** Colour codes as some CI runners and `cat -v` spell them. */
const SPELT_COLOUR = /\^\[\[[\d;]{0,40}[mK]/g;

/** A line, without its LF, as a terminal would leave it: no escape codes, and only the last of its redraws. */
export function asDisplayed(line: string): string {
  let text = line;
  if (text.includes('\r')) text = lastRedraw(text);
  if (text.includes('^[[')) text = text.replace(SPELT_COLOUR, '');
  return stripAnsi(text);
}

/** The last part between carriage returns that shows anything. */
function lastRedraw(line: string): string {
  let end = line.length;
  while (end > 0) {
    const start = line.lastIndexOf('\r', end - 1) + 1;
    const part = line.slice(start, end);
    if (start === 0 || stripAnsi(part).trim() !== '') return part;
    end = start - 1;
  }
  return '';
}
