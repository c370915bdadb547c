import { detach, endOf, startOf } from '../../base/text.ts';
import { ANY_LABEL } from '../signals/vocabulary.ts';
import type { Overflow } from './line.ts';
import { CODE_CHARS, RedrawFilter, type Removed, startOutsideCodes } from './terminal.ts';

/** A longer line is never held whole. */
export const LONG_CHARS = 16_384;
const JUDGED_CHARS = 1000;
/** What is held around a failure. */
const AROUND = { before: 300, after: 1000 };
const MOST_FAILURES = 16;
/** Labels this close together belong to one failure. */
const FAILURE_CHARS = 40;
const LABELS = new RegExp(ANY_LABEL, `${ANY_LABEL.flags}g`);

interface Part {
  readonly at: number;
  text: string;
}

/** Where each failure in a text starts, up to `end`. `seen` has those to pass over, and gets the new ones. */
export function failuresIn(text: string, seen: Set<string>, end: number = text.length): number[] {
  const places: number[] = [];
  let last = Number.NEGATIVE_INFINITY;
  for (const { index } of text.matchAll(LABELS)) {
    if (index >= end || seen.size >= MOST_FAILURES) break;
    const lead = text.slice(Math.max(0, last, index - AROUND.before), index);
    // A carriage return may be a line end. The failure then starts after it, and its numbers are its own.
    const isLine = lead.includes('\r');
    if (!isLine && index < last + FAILURE_CHARS) continue;
    last = index;
    const start = isLine ? index - lead.length + lead.lastIndexOf('\r') + 1 : index;
    const [message = ''] = text.slice(start, index + FAILURE_CHARS).split('\r');
    const key = isLine ? message : message.replace(/\d+/g, '').slice(0, FAILURE_CHARS / 2);
    if (!seen.has(key)) places.push(start);
    seen.add(key);
  }
  return places;
}

/** Reads a line of any length in slices, and holds its start, its end and the parts that matter. */
export class LongLine {
  readonly #findFocus: (text: string) => number;
  readonly #filter: RedrawFilter;
  readonly #parts: Part[] = [{ at: 0, text: '' }];
  readonly #seen = new Set<string>();
  #unread = '';
  #end = '';
  #chars = 0;
  /** Up to here the line has been searched, and up to here its text is wanted. */
  #searched = 0;
  #wanted = LONG_CHARS;
  #focus = -1;
  #firstFailure = -1;

  constructor(findFocus: (text: string) => number, removed: Removed) {
    this.#findFocus = findFocus;
    this.#filter = new RedrawFilter(removed);
  }

  /** The slices depend only on the line, not on the pieces that it comes in. */
  push(text: string): void {
    let unread = this.#unread + text;
    while (unread.length > LONG_CHARS) {
      const slice = startOutsideCodes(unread, LONG_CHARS - CODE_CHARS);
      this.#read(this.#filter.push(slice), AROUND.after);
      unread = unread.slice(slice.length);
    }
    this.#unread = unread;
  }

  /** `seeksMatch` says that the focus is what the caller asked for. A mere word of trouble gives way to a failure. */
  finish(seeksMatch: boolean): { text: string; judged: string; overflow: Overflow | undefined } {
    this.#read(this.#filter.push(this.#unread) + this.#filter.end(), 0);
    const chars = this.#chars;
    this.#hold(this.#end, 0, Number.POSITIVE_INFINITY);
    const parts = this.#parts.map(({ at, text }) => ({ at, text: detach(text) }));
    const text = startOf(parts[0]?.text ?? '', LONG_CHARS);
    if (chars === text.length) return { text, judged: text, overflow: undefined };

    const isMatch = seeksMatch && this.#focus >= 0;
    const focus = isMatch || this.#firstFailure < 0 ? this.#focus : this.#firstFailure;
    const part = parts.findLast(({ at }) => at <= focus);
    const around = part?.text.slice(Math.max(0, focus - part.at - AROUND.before), focus - part.at + JUDGED_CHARS);
    return {
      text,
      judged: `${startOf(text, JUDGED_CHARS)} ${around ?? ''}`,
      overflow: { chars, parts, focus, isMatch },
    };
  }

  /** The last `aheadChars` are searched with the next slice, so that nothing is missed where two meet. */
  #read(text: string, aheadChars: number): void {
    const recent = this.#end + text;
    this.#chars += text.length;
    this.#end = endOf(recent, LONG_CHARS);
    const start = this.#chars - recent.length;
    this.#hold(recent, -1, this.#wanted);

    const from = this.#searched;
    const to = this.#chars - aheadChars;
    if (to <= from) return;
    this.#searched = to;
    const unsearched = recent.slice(from - start);
    const places = failuresIn(unsearched, this.#seen, to - from).map((at) => from + at);
    if (this.#firstFailure < 0) this.#firstFailure = places[0] ?? -1;
    const focus = this.#focus < 0 ? this.#findFocus(unsearched) : -1;
    if (focus >= 0 && from + focus < to) {
      this.#focus = from + focus;
      places.push(this.#focus);
    }
    for (const at of places.sort((a, b) => a - b)) {
      // If there is only one failure, all the room may go to what follows it.
      const after = at === this.#firstFailure || at === this.#focus ? LONG_CHARS : AROUND.after;
      this.#wanted = Math.max(this.#wanted, at + after);
      this.#hold(recent, at - AROUND.before, this.#wanted);
    }
  }

  /** Holds the line from `from` up to `to`, as far as `recent` has it. With -1, the last part is continued. */
  #hold(recent: string, from: number, to: number): void {
    const start = this.#chars - recent.length;
    let last = this.#parts.at(-1) as Part;
    const reached = last.at + last.text.length;
    if (from < 0 && reached < start) return;
    const at = Math.max(reached, start + startOf(recent, Math.max(0, from - start)).length);
    const text = startOf(recent.slice(at - start), Math.max(0, to - at));
    if (text === '') return;
    if (at > reached) {
      last = { at, text: '' };
      this.#parts.push(last);
    }
    last.text += text;
  }
}
