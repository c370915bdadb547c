import { detach, endOf, startOf } from '../../base/text.ts';
import type { Overflow } from './line.ts';
import { asDisplayed, countRedraws, showsFailure } from './terminal.ts';

/** A longer line is never held whole. */
export const LONG_CHARS = 16_384;
const AROUND_FOCUS = 1000;

/** Reads a line of any length in slices, and holds its start, its end and the part that matters. */
export class LongLine {
  readonly #findFocus: (text: string) => number;
  #unread = '';
  #start = '';
  #end = '';
  #chars = 0;
  /** What is held is a failure, and what follows only draws over it. */
  #isDrawnOver = false;
  redraws = 0;
  #focus: { readonly at: number; readonly from: number; readonly text: string } | undefined;

  constructor(findFocus: (text: string) => number) {
    this.#findFocus = findFocus;
  }

  /** The slices depend only on the line, not on the pieces that it comes in. */
  push(text: string): void {
    let unread = this.#unread + text;
    while (unread.length > LONG_CHARS) {
      const slice = startOf(unread, sliceEnd(unread));
      this.#read(slice);
      unread = unread.slice(slice.length);
    }
    this.#unread = unread;
  }

  finish(): { text: string; judged: string; overflow: Overflow | undefined } {
    this.#read(this.#unread);
    const [text, chars, focus] = [this.#start, this.#chars, this.#focus];
    if (chars === text.length) return { text, judged: text, overflow: undefined };
    const middle = focus ? [{ at: focus.from, text: focus.text }] : [];
    const parts = [{ at: 0, text }, ...middle, { at: chars - this.#end.length, text: detach(this.#end) }];
    const judged = `${startOf(text, AROUND_FOCUS)} ${focus?.text ?? ''}`;
    return { text, judged, overflow: { chars, parts, focus: focus?.at ?? -1 } };
  }

  #read(slice: string): void {
    const redraws = countRedraws(slice);
    const text = asDisplayed(slice);
    this.redraws += redraws;
    if (text === '') return;
    if (redraws > 0) {
      this.#isDrawnOver = this.#chars < LONG_CHARS && showsFailure(this.#start) && !showsFailure(text);
      if (!this.#isDrawnOver) [this.#start, this.#end, this.#chars, this.#focus] = ['', '', 0, undefined];
    }
    if (this.#isDrawnOver) return;
    if (this.#start.length === this.#chars && this.#chars < LONG_CHARS) this.#start += text;
    if (!this.#focus) this.#lookForFocus(endOf(this.#end, AROUND_FOCUS), text);
    else if (
      this.#focus.from + this.#focus.text.length === this.#chars &&
      this.#chars < this.#focus.at + AROUND_FOCUS
    ) {
      this.#focus = { ...this.#focus, text: this.#focus.text + startOf(text, AROUND_FOCUS) };
    }
    this.#chars += text.length;
    this.#end = text.length >= AROUND_FOCUS * 4 ? text : endOf(this.#end, AROUND_FOCUS * 4) + text;
  }

  #lookForFocus(before: string, text: string): void {
    const window = before + text;
    const at = this.#findFocus(window);
    if (at < 0) return;
    const lead = endOf(window.slice(0, at), AROUND_FOCUS);
    const offset = this.#chars - before.length + at;
    this.#focus = {
      at: offset,
      from: offset - lead.length,
      text: detach(lead + startOf(window.slice(at), AROUND_FOCUS)),
    };
  }
}

/** A slice ends before a redraw or an escape code rather than inside it. */
function sliceEnd(text: string): number {
  const from = LONG_CHARS - 512;
  const last = text.slice(from, LONG_CHARS);
  const at = last.includes('\r') ? last.lastIndexOf('\r') : last.lastIndexOf('\x1b');
  return at < 0 ? LONG_CHARS : from + at;
}
