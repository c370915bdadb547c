// The few words that stand for a whole result, with no markers for what lies between them.
import type { Line } from '../input/lines.ts';
import type { Node } from '../read/json/node.ts';
import { prefixOf } from './json.ts';
import { labelFor } from './markers.ts';
import type { Folder } from './strings.ts';

/** Of the first line where others follow it, at least and as a share of the room, and of each other line. */
const WIDTH = { least: 40, share: 0.7, ofOthers: 200 };

/** Each set's first line says the most: without it the others are not worth their room. */
export function headlineOfLines<L extends Line>(
  sets: readonly (readonly L[])[],
  room: number,
  fold: (line: L, width: number) => string,
): string {
  const texts = new Map<L, string>();
  let left = room + 1;
  for (const [first, ...others] of sets) {
    if (!first) continue;
    const width = texts.size === 0 ? Math.floor(left * (others.length > 0 ? WIDTH.share : 1)) - 12 : Infinity;
    const shown = (line: L): string =>
      labelFor(line.text) + fold(line, line === first ? Math.max(width, WIDTH.least) : WIDTH.ofOthers);
    const needed = new Set(texts.size === 0 ? [first] : [first, ...others.slice(0, 1)]);
    if ([...needed].reduce((chars, line) => chars + shown(line).length + 1, 0) > left) continue;
    for (const line of [first, ...others]) {
      if (texts.has(line) || shown(line).length >= left) continue;
      texts.set(line, shown(line));
      left -= shown(line).length + 1;
    }
  }
  return [...texts]
    .sort(([a], [b]) => a.index - b.index)
    .map(([, text]) => text)
    .join('\n');
}

/** As members of one object, without its braces. */
export function headlineOfValues(nodes: readonly Node[], room: number, width: number, fold: Folder): string {
  const written = (node: Node): string =>
    prefixOf(node) + (node.kind === 'bare' ? node.written : `"${fold(node, width).join('')}"`);
  let line = '';
  for (const member of new Set(nodes.filter(({ isScalar }) => isScalar).map(written))) {
    const longer = line === '' ? member : `${line},${member}`;
    if (longer.length <= room) line = longer;
  }
  return line;
}
