import { countUpTo } from '../../base/sorted.ts';
import { counted, countLineEnds } from '../../base/text.ts';
import type { KeptRange } from '../contract.ts';
import type { Reason } from './highlights.ts';
import { labelOf, MARKER_KEY } from './markers.ts';
import { charsOf, type Strings } from './strings.ts';
import { isScalar, type Node, sizeOf, type Tree, writtenText } from './tree.ts';

interface Shown {
  readonly reason: Reason;
  /** In source order. */
  readonly members: Node[];
}

/** The part of a tree that is shown. It prices each addition exactly, without writing the text. */
export class Outline {
  readonly shown = new Map<Node, Shown>();
  readonly #tree: Tree;
  readonly strings: Strings;

  constructor(tree: Tree, strings: Strings) {
    this.#tree = tree;
    this.strings = strings;
  }

  /** What showing some distinct nodes would add. Each must follow its parent, or have one that is shown. */
  costOf(nodes: readonly Node[]): number {
    const added = nodes.filter((node) => !this.shown.has(node));
    const cost = this.show(added, 'structure');
    for (const node of added) {
      const siblings = node.parent && this.shown.get(node.parent)?.members;
      siblings?.splice(placeAmong(siblings, node), 1);
      this.shown.delete(node);
    }
    return cost;
  }

  /** Returns what it added. */
  show(nodes: readonly Node[], reason: Reason): number {
    let cost = 0;
    for (const node of nodes) {
      if (this.shown.has(node)) continue;
      this.shown.set(node, { reason, members: [] });
      cost += this.#ownChars(node) + (node.parent ? this.#insert(node, node.parent) : 0);
    }
    return cost;
  }

  /** A scalar, or a container with one marker for all that it holds. */
  #ownChars(node: Node): number {
    if (isScalar(node)) return node.kind === 'string' ? charsOf(this.strings.partsOf(node)) + 2 : sizeOf(node);
    const { count } = this.#tree.contentsOf(node);
    if (node.kind === 'lines') return gapChars(node, 1, count);
    return count === 0 ? 2 : 2 + gapChars(node, 0, count - 1) - separatorOf(node).length;
  }

  #insert(node: Node, parent: Node): number {
    const siblings = (this.shown.get(parent) as Shown).members;
    const { count } = this.#tree.contentsOf(parent);
    const at = placeAmong(siblings, node);
    siblings.splice(at, 0, node);
    const own = prefixOf(node).length + separatorOf(parent).length;
    if (parent.kind === 'object') {
      return own + gapChars(parent, siblings.length, count - 1) - gapChars(parent, siblings.length - 1, count - 1);
    }
    const first = parent.kind === 'lines' ? 1 : 0;
    const from = (siblings[at - 1]?.lastIndex ?? first - 1) + 1;
    const to = (siblings[at + 1]?.index ?? count + first) - 1;
    const gaps = gapChars(parent, from, node.index - 1) + gapChars(parent, node.lastIndex + 1, to);
    return own + gaps - gapChars(parent, from, to);
  }
}

const placeAmong = (siblings: readonly Node[], node: Node): number =>
  countUpTo(siblings, ({ index }) => index < node.index);

function separatorOf(container: Node): string {
  return container.kind === 'lines' ? '\n' : `,${container.source.space}`;
}

/** What stands before a member's value: its key and, for a record in a document, a new line. */
export function prefixOf(node: Node): string {
  const { key, source, isItem } = node;
  const isInDocument = source.base === 0;
  const lineBreak = isItem && isInDocument && !isScalar(node) ? '\n' : '';
  if (key === '') return lineBreak;
  return `${lineBreak}"${source.isOurs ? '' : labelOf(key.slice(1, -1))}${key.slice(1)}:${source.space}`;
}

/** The marker for a run of members, with `addition` at its end. Items count from 0, lines from 1. */
function gapOf({ kind, source }: Node, from: number, to: number, addition = ''): string {
  const count = to - from + 1;
  if (kind === 'lines') return `{${MARKER_KEY}:"${count === 1 ? `line ${from}` : `lines ${from}-${to}`}"}`;
  if (kind === 'array') return `"[trc: ${count === 1 ? `item ${from}` : `${count} items, ${from}-${to}`}]${addition}"`;
  return `${MARKER_KEY}:${source.space}"${counted(count, 'key')} cut${addition}"`;
}

function gapChars(container: Node, from: number, to: number): number {
  return from > to ? 0 : gapOf(container, from, to).length + separatorOf(container).length;
}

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
      written.push(prefixOf(member) + writeValue(member));
      next = member.lastIndex + 1;
    }
    markUpTo(count + first);
    if (container === root && unplaced !== '') written.push(root.kind === 'array' ? `"${header}"` : headerMember);
    return written;
  };

  const writeValue = (node: Node): string => {
    if (node.kind === 'bare') return writtenText(node);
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
