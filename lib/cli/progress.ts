import { toText } from '../base/bytes.ts';
import { counted, startOf } from '../base/text.ts';
import { asDisplayed } from '../engine/input/terminal.ts';

const REDRAW_MS = 250;
const TAIL_BYTES = 1024;
const ERASE_BELOW = '\x1b[J';
/** With wrapping off, a line of any width stays on one row, which one erase removes. */
const unwrapped = (text: string): string => `\x1b[?7l${text}\x1b[?7h`;

/**
 * Draws on the row below the cursor, and puts the cursor back. A program may ask for a password on the terminal itself,
 * where we cannot see it, and its prompt is then on the cursor's row. The first two moves scroll if there is no next row.
 */
const below = (text: string): string => `${ERASE_BELOW}\x1bD\x1bM\x1b7\x1bE${unwrapped(text)}\x1b8`;

/** Whether someone is watching stderr on a terminal that can redraw a line. */
export function isWatched(): boolean {
  return process.stderr.isTTY && process.env.TERM !== 'dumb';
}

export function eraseProgress(): void {
  if (isWatched()) process.stderr.write(ERASE_BELOW);
}

/** Passes a stream on, while one line on stderr shows its age, its length and its latest line. */
export async function* withProgress(source: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const start = process.uptime();
  let lines = 0;
  let latest: Uint8Array = new Uint8Array();
  const timer = setInterval(() => {
    const line = `trc: ${Math.floor(process.uptime() - start)} s, ${counted(lines, 'line')}  ${lastLineOf(latest)}`;
    process.stderr.write(below(startOf(line, (process.stderr.columns || 80) - 1)));
  }, REDRAW_MS);
  try {
    for await (const chunk of source) {
      for (let at = chunk.indexOf(0x0a); at >= 0; at = chunk.indexOf(0x0a, at + 1)) lines += 1;
      latest = chunk;
      yield chunk;
    }
  } finally {
    clearInterval(timer);
    eraseProgress();
  }
}

function lastLineOf(chunk: Uint8Array): string {
  const text = toText(chunk.subarray(-TAIL_BYTES)).trimEnd();
  const line = asDisplayed(text.slice(text.lastIndexOf('\n') + 1));
  return line.slice(line.lastIndexOf('\r') + 1).replace(/\p{Cc}/gu, ' ');
}
