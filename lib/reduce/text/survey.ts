import { type ReduceOptions, USUAL } from '../contract.ts';
import type { Line } from './line.ts';

/** What the one pass over an input left for the selectors. */
export interface Survey<Held extends Line = Line> {
  /** The held lines, in order. */
  readonly lines: readonly Held[];
  readonly totalLines: number;
  readonly options: ReduceOptions;
  /** A rule knows its CI runner, or its time stamps are a runner's. */
  readonly isRunnerLog: boolean;
  /** That, or its lines have other time stamps that a runner may have put there. */
  readonly isCiLog: boolean;
  rarityOf(line: Line): number;
}

/** The first `--head-lines` and the last `--tail-lines` lines that show something, each list from its edge inwards. */
export function edgesOf<Held extends Line>({
  lines,
  totalLines,
  options,
}: Survey<Held>): { head: Held[]; tail: Held[] } {
  const { headLines = USUAL.edgeLines, tailLines = USUAL.edgeLines } = options;
  const shows = (line: Line): boolean => line.template.kind !== 'blank';
  const head = lines.slice(0, headLines).filter((line) => line.number <= headLines);
  const tail = lines
    .slice(Math.max(0, lines.length - tailLines))
    .filter((line) => totalLines - line.number < tailLines);
  return { head: head.filter(shows), tail: tail.filter(shows).reverse() };
}
