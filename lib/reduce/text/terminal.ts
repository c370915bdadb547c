import stripAnsi from 'strip-ansi';
import { colourCode, ESCAPE } from '../../base/colour.ts';
import { ANY_LABEL } from '../signals/vocabulary.ts';

const COLOUR_CODES = new RegExp(colourCode(ESCAPE), 'g');
/** A message to the terminal program, which `strip-ansi` leaves in. One runner sends its time stamps so. */
const APPLICATION_COMMAND = /\x1b_[^\x07\x1b]{0,200}(?:\x07|\x1b\\)/g;

/** A line, without its LF, as a terminal would leave it: no escape codes, and only one of its redraws. */
export function asDisplayed(line: string): string {
  let text = line;
  if (text.includes('\r')) text = telling(text.split('\r'));
  if (text.includes('^[[')) text = text.replace(COLOUR_CODES, '');
  if (text.includes('\x1b_')) text = text.replace(APPLICATION_COMMAND, '');
  return stripAnsi(text);
}

export function countRedraws(text: string): number {
  return text.match(/\r[^\r]/g)?.length ?? 0;
}

export function showsFailure(text: string): boolean {
  return ANY_LABEL.test(stripAnsi(text));
}

/** The last redraw that shows anything. A failure that was drawn over matters more than what was drawn over it. */
function telling(redraws: readonly string[]): string {
  const shown = redraws.filter((redraw) => redraw !== '');
  if (shown.length < 2) return shown[0] ?? '';
  return shown.findLast(showsFailure) ?? shown.findLast((redraw) => stripAnsi(redraw).trim() !== '') ?? '';
}
