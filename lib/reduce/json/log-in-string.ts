import type { ReduceOptions } from '../contract.ts';
import { createLineReducer } from '../lines.ts';
import type { Span } from './fold.ts';

const FEWEST_LINES = 30;

/** The stretches of a string, as written, that hold about `chars` of its best lines. */
export type BestLines = (chars: number) => Span[];

/** A tool's `stdout` inside JSON is a log like any other, so its lines are chosen as a log's are. */
export function bestLinesOf(written: string, options: ReduceOptions): BestLines | undefined {
  if (!/\\(?:n|u000a)/i.test(written)) return undefined;
  const starts = [0];
  for (const { 0: escaped, index } of written.matchAll(/\\(?:u000[aA]|.)/g)) {
    if (escaped === '\\n' || escaped.length > 2) starts.push(index + escaped.length);
  }
  if (starts.length < FEWEST_LINES) return undefined;

  const text: string = JSON.parse(`"${written}"`);
  const reducer = createLineReducer(text, { ...options, drop: [] });
  reducer.push(text);
  const reduction = reducer.finish();
  const spanOf = (line: number): Span => {
    const start = starts[line - 1] ?? written.length;
    return [start, Math.min(starts[line] ?? written.length, start + options.maxLineChars)];
  };
  return (chars) =>
    reduction
      .fit({ budget: Math.min(chars, options.largestBudget), header: () => '' })
      .kept.flatMap(({ from, to }) => Array.from({ length: to - from + 1 }, (_, at) => spanOf(from + at)));
}
