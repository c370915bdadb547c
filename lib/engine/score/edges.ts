import { USUAL } from '../contract.ts';
import type { Line, Lines } from '../input/lines.ts';

/** The first `--head-lines` and the last `--tail-lines` lines, each list from its edge inwards. */
export function edgesOf<L extends Line>({ lines, totalLines, options }: Lines<L>): { head: L[]; tail: L[] } {
  const { headLines = USUAL.edgeLines, tailLines = USUAL.edgeLines } = options;
  const head = lines.slice(0, headLines).filter(({ number }) => number <= headLines);
  const tail = lines
    .slice(Math.max(0, lines.length - tailLines))
    .filter(({ number }) => totalLines - number < tailLines);
  const shows = ({ text }: L): boolean => text.trim() !== '';
  return { head: head.filter(shows), tail: tail.filter(shows).reverse() };
}
