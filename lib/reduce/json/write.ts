import { countLineEnds } from '../../base/text.ts';
import type { KeptRange } from '../contract.ts';
import { MARKER_KEY } from './markers.ts';
import { gapOf, leadOf, type Outline, separatorOf } from './outline.ts';
import { type Node, type Tree, textOf } from './tree.ts';

/** What the header takes beside its own text, wherever it ends up: at most a record or a member of its own. */
export const HEADER_OVERHEAD = `{${MARKER_KEY}:""}\n`.length;

/** The shown part as JSON. `header` must be fit to stand inside a string. */
export function write(tree: Tree, outline: Outline, root: Node, header: string): string {
  const headerMember = `${MARKER_KEY}:"${header}"`;
  let unplaced = root.kind === 'lines' || header === '' ? '' : ` ${header}`;
  const takeHeader = (): string => {
    const taken = unplaced;
    unplaced = '';
    return taken;
  };

  const membersOf = (container: Node): string[] => {
    const members = outline.shown.get(container)?.members ?? [];
    const { count } = tree.contentsOf(container);
    const written: string[] = [];
    const first = container.kind === 'lines' ? 1 : 0;
    let next = first;
    // An object has one marker, at its first cut, because a second would repeat the key.
    let isMarked = false;
    const markUpTo = (index: number): void => {
      if (index <= next || isMarked) return;
      isMarked = container.kind === 'object';
      written.push(gapOf(container, isMarked ? members.length : next, (isMarked ? count : index) - 1, takeHeader()));
    };
    for (const member of members) {
      markUpTo(member.index);
      written.push(leadOf(member) + writeValue(member));
      next = member.lastIndex + 1;
    }
    markUpTo(count + first);
    if (container === root && unplaced !== '') written.push(root.kind === 'array' ? `"${header}"` : headerMember);
    return written;
  };

  const writeValue = (node: Node): string => {
    if (node.kind === 'bare') return textOf(node);
    if (node.kind === 'string') {
      const parts = outline.strings.partsOf(node).map((part, at) => (at % 2 === 0 ? part : part + takeHeader()));
      return `"${parts.join('')}"`;
    }
    const inside = membersOf(node).join(separatorOf(node));
    if (node.kind === 'lines') return header === '' ? inside : `{${headerMember}}\n${inside}`;
    return node.kind === 'array' ? `[${inside}]` : `{${inside}}`;
  };
  return `${writeValue(root)}\n`;
}

/** The lines on which something shown starts. A line that holds a failure gives that as its reason. */
export function keptRanges(outline: Outline, root: Node): KeptRange[] {
  const isLines = root.kind === 'lines';
  const nodes = isLines
    ? (outline.shown.get(root)?.members ?? [])
    : [...outline.shown.keys()].sort((a, b) => a.start - b.start);
  const lines: { from: number; to: number; reason: string }[] = [];
  let [line, reached] = [1, 0];
  for (const node of nodes) {
    line = isLines ? node.index : line + countLineEnds(node.source.text.slice(reached, node.start));
    reached = node.start;
    const reason = outline.shown.get(node)?.reason ?? 'structure';
    const last = lines.at(-1);
    if (last?.to !== line) lines.push({ from: line, to: isLines ? node.lastIndex : line, reason });
    else if (reason === 'failure') last.reason = reason;
  }

  const ranges: typeof lines = [];
  for (const range of lines) {
    const last = ranges.at(-1);
    if (last?.reason === range.reason && last.to + 1 === range.from) last.to = range.to;
    else ranges.push(range);
  }
  return ranges;
}
