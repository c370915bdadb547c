import { counted, countLineEnds, endOf, startOf } from '../../base/text.ts';
import type { Fitted, Frame, KeptRange } from '../contract.ts';
import { foldMarker, gapMarker, labelFor } from './markers.ts';
import { endOutsideCodes, startOutsideCodes, withoutCodes } from './terminal.ts';

/** The start and the end of an input: all that is shown when no reducer may or can do better. */
export class Ends {
  readonly heldChars: number;
  #head = '';
  readonly #tail: string[] = [];
  #tailChars = 0;
  #lineEnds = 0;
  #firstLineChars: number | undefined;
  #lastLineChars = 0;
  chars = 0;

  constructor(heldChars: number) {
    this.heldChars = heldChars;
  }

  get lines(): number {
    return this.#lineEnds + (this.#tail.at(-1)?.endsWith('\n') === false ? 1 : 0);
  }

  push(text: string): void {
    if (text === '') return;
    if (this.#head.length <= this.heldChars) this.#head += startOf(text, this.heldChars + 2);
    this.#measureOuterLines(text);
    this.chars += text.length;
    this.#lineEnds += countLineEnds(text);
    this.#tail.push(text);
    this.#tailChars += text.length;
    while (this.#tailChars - (this.#tail[0] as string).length > this.heldChars + 1) {
      this.#tailChars -= (this.#tail.shift() as string).length;
    }
  }

  /** Counts a text that must not be shown. The head must be full already, and the tail starts again after it. */
  skip(text: string): void {
    this.push(text);
    const rest = text.endsWith('\n') ? '…\n' : '…';
    this.#tail.splice(0, this.#tail.length, rest);
    this.#tailChars = rest.length;
  }

  /** The whole lines that are held of the end, the last one first. */
  lastLines(): string[] {
    const lines = this.#tail.join('').replace(/\n$/, '').split('\n');
    return lines.slice(this.#tailChars < this.chars ? 1 : 0).reverse();
  }

  /** The first and the last lines around a marked gap. An outer line that is too long is folded. */
  fitBoth(frame: Frame): Fitted {
    const total = this.lines;
    const account = (kept: number) =>
      ({
        kept: `kept ${kept} of ${counted(total, 'line')}`,
        notes: ['head and tail only'],
        selectors: 'lines',
      }) as const;
    const headerRoom = frame.header(account(total), frame.budget - 1).length;
    const room = frame.budget - headerRoom - gapMarker(total - 1, total).length - 2;

    const tailText = this.#tail.join('').replace(/\n$/, '');
    const headLines = this.#head.split('\n').slice(0, total);
    const tailLines = tailText.split('\n').reverse();
    const head = take(headLines, Math.floor(room / 2), (line, chars) => {
      const start = this.#startOf(line, chars);
      return shown(start) + foldMarker((this.#firstLineChars ?? this.chars) - start.length);
    });
    const tail = take(tailLines.slice(0, total - head.length), Math.floor(room / 2), (line, chars) => {
      const end = this.#endOf(line, chars);
      return foldMarker(this.#lastLineChars - end.length) + withoutCodes(end);
    }).reverse();
    if (total === 1 && head.length === 1 && this.chars > room) head[0] = this.#foldOnlyLine(tailText, room);

    const lines = [frame.header(account(head.length + tail.length), headerRoom), ...head];
    if (room >= 0 && head.length + tail.length < total) lines.push(gapMarker(head.length + 1, total - tail.length));
    const kept: KeptRange[] = [
      { from: 1, to: head.length, reason: 'head' },
      { from: total - tail.length + 1, to: total, reason: 'tail' },
    ].filter(({ from, to }) => from <= to);
    return { text: `${[...lines, ...tail].join('\n')}\n`, kept, failuresLeftOut: 0 };
  }

  /** An exact start of the input, and then the header, which so stands where the cut is. */
  fitStart(frame: Frame): Fitted {
    const account = (chars: number) =>
      ({ kept: `kept the first ${chars} of ${this.chars} chars`, notes: [], selectors: 'lines' }) as const;
    const headerRoom = frame.header(account(this.chars), frame.budget - 1).length;
    const most = startOf(this.#head, frame.budget - headerRoom - 2);
    const start = most.slice(0, most.lastIndexOf('\n') + 1) || most;
    const wholeLines = start.endsWith('\n') || start === '' ? start : `${start}\n`;
    const kept = start === '' ? [] : [{ from: 1, to: countLineEnds(wholeLines), reason: 'head' }];
    return { text: `${wholeLines}${frame.header(account(start.length), headerRoom)}\n`, kept, failuresLeftOut: 0 };
  }

  #measureOuterLines(text: string): void {
    const firstEnd = text.indexOf('\n');
    if (firstEnd >= 0) this.#firstLineChars ??= this.chars + firstEnd;
    const body = text.endsWith('\n') ? text.slice(0, -1) : text;
    const start = body.lastIndexOf('\n') + 1;
    const continues = start === 0 && this.#tail.at(-1)?.endsWith('\n') === false;
    this.#lastLineChars = (continues ? this.#lastLineChars : 0) + body.length - start;
  }

  #foldOnlyLine(tailText: string, room: number): string {
    const each = Math.floor((room - FOLD_ROOM) / 2);
    const [start, end] = [this.#startOf(this.#head, each), this.#endOf(tailText, each)];
    return shown(start) + foldMarker(this.#lastLineChars - start.length - end.length) + withoutCodes(end);
  }

  // What is held past `heldChars` depends on the pieces that the input came in, so it must not move a cut.
  #startOf(line: string, chars: number): string {
    return startOutsideCodes(startOf(line, this.heldChars), chars);
  }

  #endOf(line: string, chars: number): string {
    return endOutsideCodes(endOf(line, this.heldChars), chars);
  }
}

/** Enough for a fold marker, a source label and a line end. */
const FOLD_ROOM = 32;

function shown(line: string): string {
  const text = withoutCodes(line);
  return labelFor(text) + text;
}

/** The leading lines that fit `room`, or the first one folded. They are measured raw, so a part never passes as whole. */
function take(lines: readonly string[], room: number, fold: (line: string, chars: number) => string): string[] {
  const taken: string[] = [];
  let left = room;
  for (const line of lines) {
    const text = shown(line);
    left -= Math.max(line.length, text.length) + 1;
    if (left < 0) break;
    taken.push(text);
  }
  const [first] = lines;
  if (taken.length > 0 || first === undefined || room <= FOLD_ROOM) return taken;
  return [fold(first, room - FOLD_ROOM)];
}
