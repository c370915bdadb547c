import { itemsMarker, keysMarker, labelOf, linesMarker, MARKER_KEY } from './markers.ts';
import type { Reason } from './signals.ts';
import { charsOf, type Strings } from './strings.ts';
import { countUpTo, isScalar, type Node, sizeOf, type Tree } from './tree.ts';

interface Shown {
  readonly reason: Reason;
  /** In source order. */
  readonly members: Node[];
}

/** The part of a tree that is shown. It knows what each change adds to the text without writing that. */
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
    const own = leadOf(node).length + separatorOf(parent).length;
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

export function separatorOf(container: Node): string {
  return container.kind === 'lines' ? '\n' : `,${container.source.space}`;
}

/** What stands before a member's value: its key and, for a record in a document, a new line. */
export function leadOf(node: Node): string {
  const { key, source, isItem } = node;
  const isInDocument = source.base === 0;
  const lineBreak = isItem && isInDocument && !isScalar(node) ? '\n' : '';
  if (key === '') return lineBreak;
  return `${lineBreak}"${source.isOurs ? '' : labelOf(key.slice(1, -1))}${key.slice(1)}:${source.space}`;
}

/** The member that stands for those from one index to another, with `addition` after its marker. */
export function gapOf(container: Node, from: number, to: number, addition = ''): string {
  if (container.kind === 'lines') return `{${MARKER_KEY}:"${linesMarker(from, to)}"}`;
  if (container.kind === 'array') return `"${itemsMarker(from, to)}${addition}"`;
  return `${MARKER_KEY}:${container.source.space}"${keysMarker(to - from + 1)}${addition}"`;
}

function gapChars(container: Node, from: number, to: number): number {
  return from > to ? 0 : gapOf(container, from, to).length + separatorOf(container).length;
}
