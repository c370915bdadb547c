import type { Field } from './field.ts';
import { DEEPEST_SHOWN, type Patterns, wishFor } from './profile.ts';
import { scalarEnd, skipSpace, valueEnd } from './scan.ts';

/** A document, or one record of JSON Lines. */
export interface Source {
  readonly text: string;
  /** The spot of its first character. */
  readonly base: number;
  /** What follows its commas and colons in the output. */
  readonly space: '' | ' ';
  /** Set for a record that we made to carry a line of plain text. */
  readonly isOurs?: boolean;
}

/** A value, as a place in its source. `lines` is the whole of JSON Lines, whose members are indexed by line. */
export interface Node {
  readonly kind: 'lines' | 'object' | 'array' | 'string' | 'bare';
  readonly source: Source;
  readonly start: number;
  readonly end: number;
  /** As written, quotes included. Empty outside an object. */
  readonly key: string;
  readonly index: number;
  /** Differs from `index` only for a record of several lines. */
  readonly lastIndex: number;
  readonly parent: Node | undefined;
  readonly depth: number;
  readonly field: Field;
  /** Whether it is one of many alike: an item, a record or a member of a map. */
  readonly isItem: boolean;
}

export interface Contents {
  readonly count: number;
  /** Those that might be shown, in order. */
  readonly members: readonly Node[];
}

export interface TreeOptions {
  /** Sorted. A member that holds one of these is listed wherever it stands. */
  readonly spots: readonly number[];
  /** How many members of a container are listed for being its first. */
  readonly leading: number;
  readonly largeEnds: ReadonlyMap<number, number>;
  readonly patterns: Patterns | undefined;
  checkTime(): void;
}

export const isScalar = ({ kind }: Node): boolean => kind === 'string' || kind === 'bare';
export const sizeOf = ({ start, end }: Node): number => end - start;
export const textOf = ({ source, start, end }: Node): string => source.text.slice(start, end);

function kindAt(text: string, start: number): Node['kind'] {
  const first = text[start];
  return first === '{' ? 'object' : first === '[' ? 'array' : first === '"' ? 'string' : 'bare';
}

/** The node of a whole source. */
export function nodeOf(source: Source, field: Field, place?: Pick<Node, 'parent' | 'index' | 'lastIndex'>): Node {
  const start = skipSpace(source.text, 0);
  const end = source.text.trimEnd().length;
  const { parent, index, lastIndex } = place ?? { parent: undefined, index: 0, lastIndex: 0 };
  const kind = kindAt(source.text, start);
  return { kind, source, start, end, key: '', index, lastIndex, parent, depth: 0, field, isItem: place !== undefined };
}

/** Makes nodes on demand, so that of a million records only those that might be shown ever become objects. */
export class Tree {
  readonly #options: TreeOptions;
  readonly #contents = new Map<Node, Contents>();

  constructor(options: TreeOptions) {
    this.#options = options;
  }

  setContents(node: Node, contents: Contents): void {
    this.#contents.set(node, contents);
  }

  contentsOf(node: Node): Contents {
    if (isScalar(node)) return { count: 0, members: [] };
    const contents = this.#contents.get(node) ?? this.#scan(node);
    this.#contents.set(node, contents);
    return contents;
  }

  membersOf(node: Node): readonly Node[] {
    return this.contentsOf(node).members;
  }

  /** A node and all that is listed below it, parents first. */
  wholeOf(node: Node): Node[] {
    const nodes = [node];
    for (const next of nodes) for (const member of this.membersOf(next)) nodes.push(member);
    return nodes;
  }

  /** The value that starts at a spot, if it is held and not too deep to show. */
  nodeAt(root: Node, spot: number): Node | undefined {
    let node: Node | undefined = root;
    while (node && (node.kind === 'lines' || node.source.base + node.start !== spot)) {
      const members = this.membersOf(node);
      const before: Node | undefined =
        members[countUpTo(members, (member) => member.source.base + member.start <= spot) - 1];
      node = before && spot < before.source.base + before.end ? before : undefined;
    }
    return node;
  }

  #scan(parent: Node): Contents {
    const { spots, leading, largeEnds, patterns, checkTime } = this.#options;
    const { text, base } = parent.source;
    checkTime();
    const members: Node[] = [];
    let nextSpot = countUpTo(spots, (spot) => spot <= base + parent.start);
    let count = 0;
    for (let at = skipSpace(text, parent.start + 1); at < parent.end - 1; count += 1) {
      const keyStart = at;
      const keyEnd = parent.kind === 'object' ? scalarEnd(text, at) : at;
      const start = keyEnd === at ? at : skipSpace(text, skipSpace(text, keyEnd) + 1);
      const end = (largeEnds.get(base + start) ?? base + valueEnd(text, start)) - base;
      at = skipSpace(text, skipSpace(text, end) + 1);

      const firstSpot = nextSpot;
      while (nextSpot < spots.length && (spots[nextSpot] as number) < base + end) nextSpot += 1;
      if (count >= leading && nextSpot === firstSpot && at < parent.end) continue;
      const member = memberOf(parent, text.slice(keyStart, keyEnd), count, start, end);
      const isDropped =
        patterns && wishFor(text.slice(keyStart, isScalar(member) ? end : start + 1), patterns) === 'drop';
      if (!isDropped && member.depth <= DEEPEST_SHOWN) members.push(member);
    }
    return { count, members };
  }
}

function memberOf(parent: Node, key: string, index: number, start: number, end: number): Node {
  const { source, field: outer } = parent;
  const kind = kindAt(source.text, start);
  const field = key === '' ? outer.item(index, kind === 'string' || kind === 'bare') : outer.member(key);
  const isItem = key === '' ? field === outer.items : outer.isMap && field === outer.unnamed;
  return { kind, source, start, end, key, index, lastIndex: index, parent, depth: parent.depth + 1, field, isItem };
}

/** How many leading items pass a test that the later ones all fail. */
export function countUpTo<Item>(items: readonly Item[], passes: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}
