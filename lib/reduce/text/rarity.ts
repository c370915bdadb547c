import type { Line } from './line.ts';
import type { Template } from './templates.ts';

const SLOTS = 2 ** 16;

/** From 0 to 1: how few other lines hold a line's three rarest words. The counts are a fixed-size sketch. */
export function createRarity(templates: Iterable<Template>, totalLines: number): (line: Line) => number {
  const counts = new Uint32Array(SLOTS);
  for (const { words, count } of templates) {
    for (let at = 0; at < words.length; at += 1) {
      const slot = (words[at] as number) % SLOTS;
      counts[slot] = (counts[slot] as number) + count;
    }
  }
  const scale = Math.log(totalLines + 1);
  return ({ template: { words } }) => {
    let least = totalLines;
    let second = totalLines;
    let third = totalLines;
    for (let at = 0; at < words.length; at += 1) {
      const count = counts[(words[at] as number) % SLOTS] || 1;
      third = Math.min(third, Math.max(second, count));
      second = Math.min(second, Math.max(least, count));
      least = Math.min(least, count);
    }
    return (1 - Math.log(least * second * third) / (3 * scale)) ** 2;
  };
}
