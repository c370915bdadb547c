import { startOf } from '../../base/text.ts';
import type { ReduceOptions } from '../contract.ts';
import { alarmIn } from '../signals/grade.ts';
import { Fingerprint } from './fingerprint.ts';
import { type Overflow, ScannedLine } from './line.ts';
import { LONG_CHARS, LongLine } from './long-line.ts';
import { Outline } from './outline.ts';
import type { Stamp } from './stamps.ts';
import type { Templates } from './templates.ts';
import { asJudged, displayed, type Removed } from './terminal.ts';

/** Further blank lines in a row are only counted. */
const MAX_BLANK_RUN = 1000;
const PIECE_CHARS = 1 << 17;

/** Splits the input into lines, finds each one's template and heading, and hands it on. */
export class Scanner {
  readonly #options: ReduceOptions;
  readonly #templates: Templates;
  readonly #stamp: Stamp | undefined;
  readonly #onLine: (line: ScannedLine) => void;
  /** Finds the part that matters in a line that is too long to hold. */
  readonly #findFocus: (text: string) => number;
  readonly #fingerprint = new Fingerprint();
  readonly #encoder = new TextEncoder();
  readonly #hasPatterns: boolean;
  #bytes = new Uint8Array(0);
  #blankRun = 0;
  #ownStamp = '';
  #unfinished = '';
  #long: LongLine | undefined;
  readonly #outline = new Outline();
  #isInScript = false;
  lines = 0;
  dropped = 0;
  readonly removed: Removed = { redraws: 0, nuls: 0 };

  constructor(
    options: ReduceOptions,
    templates: Templates,
    stamp: Stamp | undefined,
    onLine: (line: ScannedLine) => void,
    findFocus: (text: string) => number = alarmIn,
  ) {
    this.#findFocus = options.keep.length > 0 ? (text) => this.#pinnedAt(text) : findFocus;
    this.#options = options;
    this.#templates = templates;
    this.#stamp = stamp;
    this.#onLine = onLine;
    this.#hasPatterns = options.keep.length + options.drop.length > 0;
  }

  push(text: string): void {
    for (let at = 0; at < text.length; ) {
      const piece = startOf(text.slice(at), PIECE_CHARS);
      this.#pushPiece(piece);
      at += piece.length;
    }
  }

  #pushPiece(text: string): void {
    const first = text.indexOf('\n') + 1;
    const last = text.lastIndexOf('\n') + 1;
    const continues = first > 0 && (this.#unfinished !== '' || this.#long !== undefined);
    if (continues) {
      this.#extend(text.slice(0, first - 1));
      this.#endLine();
    }
    this.#readLines(text.slice(continues ? first : 0, last));
    this.#extend(text.slice(last));
  }

  /** Reads whole lines, walking their text and their bytes side by side. */
  #readLines(text: string): void {
    if (this.#bytes.length < 3 * text.length) this.#bytes = new Uint8Array(3 * text.length);
    const bytes = this.#bytes;
    const isAscii = this.#encoder.encodeInto(text, bytes).written === text.length;
    const fingerprint = this.#fingerprint;
    for (let start = 0, byte = 0; start < text.length; ) {
      const from = this.#pastStamp(text, start);
      byte = fingerprint.take(bytes, byte + from - start) + 1;
      this.#ownStamp = this.#stamp?.mayBeShown ? text.slice(start, from) : '';
      const end = isAscii ? byte - 1 : text.indexOf('\n', from);
      if (end - start > LONG_CHARS) {
        this.#extend(text.slice(start, end));
        this.#endLine();
      } else if (fingerprint.isPlain && !this.#hasPatterns) this.#add(text, from, end);
      else this.#addAsDisplayed(displayed(text.slice(from, end), this.removed));
      start = end + 1;
    }
  }

  finish(): void {
    if (this.#unfinished !== '' || this.#long) this.#endLine();
  }

  #extend(piece: string): void {
    if (this.#long) {
      this.#long.push(piece);
      return;
    }
    this.#unfinished += piece;
    if (this.#unfinished.length <= LONG_CHARS) return;
    this.#long = new LongLine(this.#findFocus, this.removed);
    const from = this.#pastStamp(this.#unfinished, 0);
    this.#ownStamp = this.#stamp?.mayBeShown ? this.#unfinished.slice(0, from) : '';
    this.#long.push(this.#unfinished.slice(from));
    this.#unfinished = '';
  }

  #endLine(): void {
    const [unfinished, long] = [this.#unfinished, this.#long];
    [this.#unfinished, this.#long] = ['', undefined];
    if (long) this.#readLong(long);
    else this.#readLines(`${unfinished}\n`);
  }

  #readLong(long: LongLine): void {
    const { text, judged, overflow } = long.finish(this.#findFocus !== alarmIn);
    this.#addAsDisplayed(judged, text, overflow);
  }

  /** The slower way, for a line whose raw bytes say too little. */
  #addAsDisplayed(telling: string, text: string = telling, overflow?: Overflow): void {
    const pinnedAt = this.#pinnedAt(telling);
    if (pinnedAt < 0 && this.#drops(telling)) {
      this.lines += 1;
      return;
    }
    const judged = asJudged(telling);
    this.#fingerprint.take(this.#encoder.encode(`${judged}\n`), 0);
    const template = this.#templates.add(this.#fingerprint, judged, 0, judged.length);
    // What was folded away may differ.
    if (overflow) template.isIdentical = false;
    const line = new ScannedLine(this.#nextNumber(), template, this.#fingerprint.exact, text, 0, text.length);
    line.overflow = overflow;
    line.isDisplayed = true;
    this.#place(line, pinnedAt);
  }

  #add(source: string, start: number, end: number): void {
    const template = this.#templates.add(this.#fingerprint, source, start, end);
    const number = this.#nextNumber();
    this.#blankRun = template.kind === 'blank' ? this.#blankRun + 1 : 0;
    if (this.#blankRun <= MAX_BLANK_RUN)
      this.#place(new ScannedLine(number, template, this.#fingerprint.exact, source, start, end), -1);
  }

  #nextNumber(): number {
    if ((this.lines & 0xfff) === 0xfff) this.#options.checkTime();
    return ++this.lines;
  }

  #pastStamp(block: string, start: number): number {
    if (!this.#stamp) return start;
    this.#stamp.pattern.lastIndex = start;
    return this.#stamp.pattern.test(block) ? this.#stamp.pattern.lastIndex : start;
  }

  #pinnedAt(text: string): number {
    for (const test of this.#options.keep) {
      const match = test(text);
      if (match) return match.start;
    }
    return -1;
  }

  #drops(text: string): boolean {
    const drops = this.#options.drop.some((test) => test(text));
    if (drops) this.dropped += 1;
    return drops;
  }

  #place(line: ScannedLine, pinnedAt: number): void {
    const { role } = line.template;
    line.pinnedAt = pinnedAt;
    line.stamp = this.#ownStamp;
    if (role !== undefined && role !== 'noise') this.#isInScript = role === 'step';
    else line.isScript = this.#isInScript;
    this.#outline.add(line);
    this.#onLine(line);
  }
}
