import type { Line } from '../../input/lines.ts';
import type { Template } from '../../signals/templates.ts';

export interface LogLine extends Line {
  readonly template: Template;
  /** `text` without the label that a wrapper puts before each line. */
  readonly body: string;
  /** The label of its stream, where several are interleaved. Empty for most lines. */
  readonly stream: string;
  /** The lines right before and after it in its stream, unless they were dropped or thinned out. */
  readonly above: LogLine | undefined;
  readonly below: LogLine | undefined;
  /** The nearest line above with less indentation. */
  readonly parent: LogLine | undefined;
  /** The nearest banner above that still governs. */
  readonly banner: LogLine | undefined;
  /** It is the bare name of a failed test, over its report. */
  readonly isName: boolean;
  /** It is part of a step's script, which a CI runner prints before it runs it. */
  readonly isScript: boolean;
}

export const isBlank = ({ template }: LogLine): boolean => template.kind === 'blank';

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
