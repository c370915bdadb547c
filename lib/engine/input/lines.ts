// Text as lines: each as a terminal would display it, with its time stamp set apart.
import { present } from '../../base/lists.ts';
import { counted, type Span, startOf } from '../../base/text.ts';
import type { Options } from '../contract.ts';
import type { RunnerRule } from '../signals/rules/rule.ts';
import { RUNNERS } from '../signals/rules/runners.ts';
import type { Template, Templates } from '../signals/templates.ts';
import { findStamp, type Stamp } from './stamps.ts';
import { displayed, NOT_DISPLAYED, NUL_RUN, type Removed } from './terminal.ts';

const JUDGED = { chars: 65_536, lines: 200 };
/** Patterns see no more of a line than this. */
const READ_CHARS = 16_384;
/** In a longer line, each row that a carriage return ends is a part of its own. */
const ROWS_CHARS = 600;

/** A line, or a part of a long one. Its span, in the text that `textOf` gives, includes its stamp. */
export interface Line extends Span {
  /** Its place among the lines that are held. */
  readonly index: number;
  /** Its number in the input, from 1. */
  readonly number: number;
  readonly stamp: string;
  /** All that follows the stamp. */
  readonly whole: string;
  /** As much of that as is read. */
  readonly text: string;
  /** For a part: how many characters of its line come before and after it. */
  readonly before: number;
  readonly after: number;
  /** Set if it had to be judged while the input streamed by. */
  readonly template: Template | undefined;
}

/** What the start of an input says about all of it. */
export interface Start {
  readonly text: string;
  /** Those of the CI runner that wrote it. */
  readonly rules: readonly RunnerRule[];
  readonly stamp: Stamp | undefined;
  readonly isRunnerLog: boolean;
}

/** The lines of an input, but for those that were dropped or thinned out. */
export interface Lines<L extends Line = Line> {
  readonly options: Options;
  readonly start: Start;
  readonly lines: readonly L[];
  readonly totalLines: number;
  /** What was removed throughout, for the header. */
  readonly notes: readonly string[];
  /** Set if the input was thinned. Its templates have counted every line. */
  readonly thinned?: { readonly templates: Templates; readonly hasMoreFailures: boolean };
}

export function startOfInput(sample: string): Start {
  // A rotated log may start with more NULs than is judged.
  const text = (sample.includes('\0') ? sample.replace(NUL_RUN, '') : sample).slice(0, JUDGED.chars);
  const rules = RUNNERS.filter(({ detect }) => detect.test(text));
  const stamp = findStamp(text.split('\n', JUDGED.lines), rules.length > 0);
  return { text, rules, stamp, isRunnerLog: stamp?.isRunners === true || rules.length > 0 };
}

/** Reads one raw line after another, and counts what it removes. */
export class LineReader {
  readonly #stamp: RegExp | undefined;
  readonly #options: Options;
  readonly #removed: Removed = { redraws: 0, nuls: 0 };
  #dropped = 0;
  /** The stamp of the line that was read last. */
  stamp = '';

  constructor({ stamp }: Start, options: Options) {
    this.#stamp = stamp?.pattern;
    this.#options = options;
  }

  get notes(): string[] {
    const { redraws, nuls } = this.#removed;
    return present(
      this.#dropped > 0 && `${counted(this.#dropped, 'line')} dropped by --drop`,
      redraws > 0 && `${counted(redraws, 'redraw')} removed`,
      nuls > 0 && `${counted(nuls, 'NUL')} removed`,
    );
  }

  /** What follows the line's stamp. Nothing, if `--drop` hides it. */
  read(raw: string): string | undefined {
    this.stamp = this.#stamp?.exec(raw)?.[0] ?? '';
    const rest = raw.slice(this.stamp.length);
    const text = NOT_DISPLAYED.test(rest) ? displayed(rest, this.#removed) : rest;
    if (this.#options.drop.length === 0 || actionFor(text, this.#options) !== 'drop') return text;
    this.#dropped += 1;
    return undefined;
  }
}

/** What the user asked for a text. `--keep` wins. */
export function actionFor(text: string, { keep, drop }: Pick<Options, 'keep' | 'drop'>): 'keep' | 'drop' | undefined {
  return keep.some((test) => test(text)) ? 'keep' : drop.some((test) => test(text)) ? 'drop' : undefined;
}

/** Lines that are yet to be read. Each reader makes its own record of a line, and no other is held beside it. */
export interface Input extends Pick<Lines, 'options' | 'start' | 'thinned'> {
  read<L extends Line>(recordOf: (line: Line) => L): Lines<L>;
}

export const inputOfLines = (input: Lines): Input => ({
  ...input,
  read: (recordOf) => ({ ...input, lines: input.lines.map(recordOf) }),
});

export function inputOfText(text: string, options: Options): Input {
  const start = startOfInput(text);
  function read<L extends Line>(recordOf: (line: Line) => L): Lines<L> {
    const reader = new LineReader(start, options);
    const lines: L[] = [];
    let totalLines = 0;
    function readRows(whole: string): void {
      for (const { 0: row, index: before } of whole.matchAll(/[^\r]+\r*|\r+/g)) {
        const after = whole.length - before - row.length;
        lines.push(recordOf(lineAfter(lines, totalLines, before === 0 ? reader.stamp : '', row, { before, after })));
      }
    }
    for (let from = 0; from < text.length; ) {
      if ((++totalLines & 0xfff) === 0) options.checkTime();
      const next = text.indexOf('\n', from) + 1 || text.length + 1;
      const whole = reader.read(text.slice(from, next - 1));
      if (whole !== undefined && whole.length > ROWS_CHARS && whole.includes('\r')) readRows(whole);
      else if (whole !== undefined) lines.push(recordOf(lineAfter(lines, totalLines, reader.stamp, whole)));
      from = next;
    }
    return { options, start, lines, totalLines, notes: reader.notes };
  }
  return { options, start, read };
}

type Extras = Partial<Pick<Line, 'before' | 'after' | 'template'>>;

function lineAfter(lines: readonly Line[], number: number, stamp: string, whole: string, rest?: Extras): Line {
  const index = lines.length;
  const start = index > 0 ? (lines[index - 1] as Line).end + 1 : 0;
  return {
    start,
    end: start + stamp.length + whole.length,
    index,
    number,
    stamp,
    whole,
    text: startOf(rest && whole.endsWith('\r') ? whole.trimEnd() : whole, READ_CHARS),
    before: rest?.before ?? 0,
    after: rest?.after ?? 0,
    template: rest?.template,
  };
}

export function append(lines: Line[], number: number, stamp: string, whole: string, rest?: Extras): void {
  lines.push(lineAfter(lines, number, stamp, whole, rest));
}

export const textOf = (lines: readonly Line[]): string => lines.map(({ stamp, whole }) => stamp + whole).join('\n');

export const isPart = ({ before, after }: Line): boolean => before + after > 0;

/** Each line once, in the order of the input. */
export function inOrder<L extends Line>(lines: readonly L[]): readonly L[] {
  return lines.length < 2 ? lines : [...new Set(lines)].sort((a, b) => a.index - b.index);
}
