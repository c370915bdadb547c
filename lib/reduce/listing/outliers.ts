import type { Line } from '../text/line.ts';

const AMOUNT = /(?<![^\s,;|])(\d{1,15}(?:\.\d+)?)([KMGT]?)(?:i?B|ms|s|%)?(?![^\s,;|])/g;
const MAX_COLUMNS = 6;
const MAX_OUTLIERS = 6;
const TIMES_USUAL = 10;

/** The rows with an amount, such as a size or a duration, many times that of nearly all others in its column. */
export function outliersOf(lines: readonly Line[]): Line[] {
  const columns: { readonly line: Line; readonly amount: number }[][] = Array.from({ length: MAX_COLUMNS }, () => []);
  for (const line of lines) {
    AMOUNT.lastIndex = 0;
    for (const column of columns) {
      const match = AMOUNT.exec(line.text);
      if (!match) break;
      column.push({ line, amount: Number(match[1]) * 1024 ** ' KMGT'.indexOf(match[2] || ' ') });
    }
  }
  return columns
    .filter((column) => column.length >= Math.max(20, lines.length / 2))
    .flatMap((column) => {
      const largest = column.sort((a, b) => b.amount - a.amount);
      const usual = largest[Math.floor(largest.length / 20)]?.amount ?? 0;
      return largest.slice(0, MAX_OUTLIERS).filter(({ amount }) => amount > TIMES_USUAL * Math.max(usual, 1));
    })
    .map(({ line }) => line);
}
