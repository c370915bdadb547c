import type { ReduceOptions } from '../contract.ts';
import { alarmIn } from '../judge/grade.ts';
import { asDisplayed } from '../terminal.ts';
import { Fingerprint } from './fingerprint.ts';
import { Line } from './line.ts';
import { LONG_CHARS, LongLine } from './long-line.ts';
import type { Templates } from './templates.ts';

const MAX_DEPTH = 12;

/** Splits the input into lines, finds each one's template and heading, and hands it on. */
export class Scanner {
  readonly #options: ReduceOptions;
  readonly #templates: Templates;
  readonly #stamp: RegExp | undefined;
  readonly #onLine: (line: Line) => void;
  readonly #fingerprint = new Fingerprint();
  readonly #hasPatterns: boolean;
  #unfinished = '';
  #long: LongLine | undefined;
  #heading: Line | undefined;
  #banner: Line | undefined;
  #isInScript = false;
  lines = 0;
  dropped = 0;

  constructor(options: ReduceOptions, templates: Templates, stamp: RegExp | undefined, onLine: (line: Line) => void) {
    this.#options = options;
    this.#templates = templates;
    this.#stamp = stamp;
    this.#onLine = onLine;
    this.#hasPatterns = options.keep.length + options.drop.length > 0;
  }

  push(text: string): void {
    let start = 0;
    for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', start)) {
      if ((start === 0 && (this.#unfinished !== '' || this.#long)) || end - start > LONG_CHARS) {
        this.#extend(text.slice(start, end));
        this.#endLine();
      } else this.#read(text, start, end);
      start = end + 1;
    }
    this.#extend(text.slice(start));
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
    this.#long = new LongLine((text) => (this.#options.keep.length > 0 ? this.#pinnedAt(text) : alarmIn(text)));
    this.#long.push(this.#unfinished.slice(this.#pastStamp(this.#unfinished, 0)));
    this.#unfinished = '';
  }

  #endLine(): void {
    const [unfinished, long] = [this.#unfinished, this.#long];
    [this.#unfinished, this.#long] = ['', undefined];
    if (long) this.#readLong(long);
    else this.#read(unfinished, 0, unfinished.length);
  }

  #readLong(long: LongLine): void {
    const { text, judged, overflow } = long.finish();
    this.lines += 1;
    const pinnedAt = this.#pinnedAt(judged);
    if (pinnedAt < 0 && this.#drops(judged)) return;
    this.#fingerprint.take(judged, 0, judged.length);
    const line = new Line(
      this.lines,
      this.#templates.add(this.#fingerprint, judged, 0, judged.length),
      text,
      0,
      text.length,
    );
    line.overflow = overflow;
    this.#place(line, pinnedAt);
  }

  #read(block: string, lineStart: number, lineEnd: number): void {
    let source = block;
    let end = lineEnd > lineStart && block.charCodeAt(lineEnd - 1) === 13 ? lineEnd - 1 : lineEnd;
    let start = Math.min(this.#pastStamp(block, lineStart), end);
    this.lines += 1;
    if ((this.lines & 0xfff) === 0) this.#options.checkTime();
    if (this.#hasPatterns || !this.#fingerprint.take(source, start, end)) {
      source = asDisplayed(block.slice(start, end));
      start = 0;
      end = source.length;
      this.#fingerprint.take(source, start, end);
    }
    const pinnedAt = this.#hasPatterns ? this.#pinnedAt(source) : -1;
    if (this.#hasPatterns && pinnedAt < 0 && this.#drops(source)) return;
    const template = this.#templates.add(this.#fingerprint, source, start, end);
    this.#place(new Line(this.lines, template, source, start, end), pinnedAt);
  }

  #pastStamp(block: string, start: number): number {
    if (!this.#stamp) return start;
    this.#stamp.lastIndex = start;
    return this.#stamp.test(block) ? this.#stamp.lastIndex : start;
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

  /** Links the line to what heads it, by indentation and by banners. */
  #place(line: Line, pinnedAt: number): void {
    const { kind, indent, fill, role } = line.template;
    line.pinnedAt = pinnedAt;
    if (role === 'step' || role === 'script-end' || role === 'verdict') {
      this.#isInScript = role === 'step';
      this.#banner = undefined;
    } else line.isEchoed = this.#isInScript;

    if (kind !== 'blank') {
      let parent = this.#heading;
      while (parent && parent.template.indent >= indent) parent = parent.parent;
      line.parent = parent;
      this.#heading = kind === 'source' || indent > MAX_DEPTH * 4 ? parent : line;
    }
    if (kind === 'banner') {
      // Banners nest by their fill character: one that is in use already closes all that came after it.
      let same = this.#banner;
      while (same && same.template.fill !== fill) same = same.banner;
      line.banner = same ? same.banner : this.#banner;
      this.#banner = line;
    } else if (kind === 'pass' && indent < 4) this.#banner = undefined;
    else line.banner = this.#banner;
    this.#onLine(line);
  }
}
