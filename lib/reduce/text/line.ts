import { detach } from '../../base/text.ts';
import { STREAM_PREFIX } from '../signals/vocabulary.ts';
import type { Template } from './templates.ts';
import { asDisplayed } from './terminal.ts';

/** The parts of a line that was too long to hold. They are in order, and apart. */
export interface Overflow {
  readonly chars: number;
  readonly parts: readonly { readonly at: number; readonly text: string }[];
  /** Where its first failure word or `--keep` match is, or -1. */
  readonly focus: number;
  /** The focus matches `--keep` or a query. */
  readonly isMatch?: boolean;
}

/** Where a part of a long line lies in it. Markup is read a tag at a time, and each part counts as a line. */
export interface Part {
  readonly from: number;
  readonly to: number;
  /** Shared by the parts of one line. */
  readonly whole: { readonly chars: number };
}

/** One line of the input, as the selectors see it. */
export interface Line {
  readonly number: number;
  /** Its place among the candidates. */
  readonly index: number;
  /** As displayed, without its time stamp. */
  readonly text: string;
  readonly template: Template;
  /** The same for lines that read the same. */
  readonly hash: number;
  /** The nearest line above with less indentation. */
  readonly parent: Line | undefined;
  /** The nearest banner above that still governs. */
  readonly banner: Line | undefined;
  /** It is the bare name of a failed test, over its report. */
  readonly isName: boolean;
  /** It is part of a step's script, which a CI runner prints before it runs it. */
  readonly isScript: boolean;
  /** A time that led it and may be data. */
  readonly stamp: string;
  /** Where `--keep` matched, or -1. */
  readonly pinnedAt: number;
  readonly overflow: Overflow | undefined;
  readonly part?: Part | undefined;
}

/** A line of a log, which is read with its neighbours. */
export interface LogLine extends Line {
  /** `text` without the label that a wrapper puts before each line. */
  readonly body: string;
  /** The label of its stream, where several are interleaved. Empty for most lines. */
  readonly stream: string;
  /** The lines right before and after it in its stream, if they are candidates. */
  readonly above: LogLine | undefined;
  readonly below: LogLine | undefined;
  readonly parent: LogLine | undefined;
  readonly banner: LogLine | undefined;
}

export const isBlank = ({ template }: Line): boolean => template.kind === 'blank';

/** Each line once, in the order of the input. */
export function inOrder<Some extends Line>(lines: readonly Some[]): readonly Some[] {
  return lines.length < 2 ? lines : [...new Set(lines)].sort((a, b) => a.number - b.number);
}

/** Up to `count` lines that lead up to this one with no gap, the nearest first. */
export function linesAbove(line: LogLine, count: number): LogLine[] {
  const lines: LogLine[] = [];
  for (let { above } = line; above && lines.length < count; above = above.above) lines.push(above);
  return lines;
}

export function linesBelow(line: LogLine, count: number): LogLine[] {
  const lines: LogLine[] = [];
  for (let { below } = line; below && lines.length < count; below = below.below) lines.push(below);
  return lines;
}

/** A line while the streaming pass builds it. Until it is held it only points into the block that it came in. */
export class ScannedLine implements LogLine {
  readonly number: number;
  readonly template: Template;
  readonly hash: number;
  index = -1;
  stream = '';
  above: ScannedLine | undefined = undefined;
  below: ScannedLine | undefined = undefined;
  parent: ScannedLine | undefined = undefined;
  banner: ScannedLine | undefined = undefined;
  isName = false;
  isScript = false;
  stamp = '';
  pinnedAt = -1;
  overflow: Overflow | undefined = undefined;
  /** Its escape codes are gone already. Removing them twice could take text that now looks like one. */
  isDisplayed = false;
  isHeld = false;
  #isDetached = false;
  #source: string;
  readonly #start: number;
  readonly #end: number;
  #text: string | undefined = undefined;

  constructor(number: number, template: Template, hash: number, source: string, start: number, end: number) {
    this.number = number;
    this.template = template;
    this.hash = hash;
    this.#source = source;
    this.#start = start;
    this.#end = end;
  }

  get text(): string {
    if (this.#text === undefined) {
      const source = this.#isDetached ? this.#source : this.#source.slice(this.#start, this.#end);
      this.#text = this.isDisplayed ? source : asDisplayed(source);
    }
    return this.#text;
  }

  get body(): string {
    return this.template.hasPrefix ? this.text.replace(STREAM_PREFIX, '') : this.text;
  }

  /** Lets go of the block, and so do the lines that head it. */
  detach(): void {
    if (this.#isDetached) return;
    this.#source = detach(this.#source.slice(this.#start, this.#end));
    if (this.stamp !== '') this.stamp = detach(this.stamp);
    this.#text = undefined;
    this.#isDetached = true;
    this.parent?.detach();
    this.banner?.detach();
  }

  /** Makes it a candidate, and returns the characters that this takes. */
  hold(): number {
    this.detach();
    this.isHeld = true;
    return this.overflow?.parts.reduce((chars, { text }) => chars + text.length, 0) ?? this.#source.length;
  }
}
