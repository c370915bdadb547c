import { countUpTo } from '../../base/sorted.ts';
import type { Field } from './fields.ts';
import { DEEPEST_SHOWN, type Patterns, patternActionFor } from './profile.ts';
import { type Ends, scalarEnd, skipSpace, valueEnd } from './scan.ts';

/** A document, or one record of JSON Lines. */
export interface JsonText {
  readonly text: string;
  /** Where it starts in the input: 0 for a document, and more for a record. */
  readonly base: number;
  /** What follows its commas and colons in the output. */
  readonly space: '' | ' ';
  /** Set for a record that was made here, to carry a line of plain text. */
  readonly isOurs?: boolean;
  /** How many records come before it. */
  readonly ordinal?: number;
  /** Set if the outer array was made here, to hold one document and the text around it. It is no list. */
  readonly isWrapper?: boolean;
}

/** A value, as a place in its source. `lines` is the whole of JSON Lines, whose members are indexed by line. */
export interface Node {
  readonly kind: 'lines' | 'object' | 'array' | 'string' | 'bare';
  readonly source: JsonText;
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

interface TreeOptions {
  /** Sorted. A member that contains one of these offsets always gets a node. */
  readonly offsets: readonly number[];
  /** So do this many members at the start of each container, and its last. */
  readonly leading: number;
  readonly ends: Ends;
  readonly patterns: Patterns | undefined;
  checkTime(): void;
}

/** Strings and records this near the end of their container get a node. */
const TRAILING_CHARS = 4096;

export const isScalar = ({ kind }: Node): boolean => kind === 'string' || kind === 'bare';
export const offsetOf = ({ source, start }: Node): number => source.base + start;
export const sizeOf = ({ start, end }: Node): number => end - start;
export const writtenText = ({ source, start, end }: Node): string => source.text.slice(start, end);

function kindAt(text: string, start: number): Node['kind'] {
  const first = text[start];
  return first === '{' ? 'object' : first === '[' ? 'array' : first === '"' ? 'string' : 'bare';
}

/** The node of a whole source. */
export function nodeOf(source: JsonText, field: Field, place?: Pick<Node, 'parent' | 'index' | 'lastIndex'>): Node {
  const start = skipSpace(source.text, 0);
  const end = source.text.trimEnd().length;
  const { parent, index, lastIndex } = place ?? { parent: undefined, index: 0, lastIndex: 0 };
  const kind = kindAt(source.text, start);
  return { kind, source, start, end, key: '', index, lastIndex, parent, depth: 0, field, isItem: place !== undefined };
}

/** Makes nodes on demand, so that of a million records only those that might be shown ever become objects. */
export class Tree {
  readonly #options: TreeOptions;
  readonly #contents: Map<Node, Contents>;

  /** JSON Lines have no text to scan at the top, so their root comes with its contents. */
  constructor(options: TreeOptions, known: readonly (readonly [Node, Contents])[] = []) {
    this.#options = options;
    this.#contents = new Map(known);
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

  /** A node and all the nodes below it, parents first. */
  wholeOf(node: Node): Node[] {
    const nodes = [node];
    for (const next of nodes) for (const member of this.membersOf(next)) nodes.push(member);
    return nodes;
  }

  /** The value that starts at an offset, if it is held and not too deep to show. */
  nodeAt(root: Node, offset: number): Node | undefined {
    let node: Node | undefined = root;
    while (node && (node.kind === 'lines' || node.source.base + node.start !== offset)) {
      const members = this.membersOf(node);
      const before: Node | undefined =
        members[countUpTo(members, (member) => member.source.base + member.start <= offset) - 1];
      node = before && offset < before.source.base + before.end ? before : undefined;
    }
    return node;
  }

  #scan(parent: Node): Contents {
    const { offsets, leading, ends, patterns, checkTime } = this.#options;
    const { text, base } = parent.source;
    checkTime();
    const members: Node[] = [];
    let nextOffset = countUpTo(offsets, (offset) => offset <= base + parent.start);
    let count = 0;
    for (let at = skipSpace(text, parent.start + 1); at < parent.end - 1; count += 1) {
      const keyStart = at;
      const keyEnd = parent.kind === 'object' ? scalarEnd(text, at) : at;
      const start = keyEnd === at ? at : skipSpace(text, skipSpace(text, keyEnd) + 1);
      const end = (ends.get(base + start) ?? base + valueEnd(text, start)) - base;
      at = skipSpace(text, skipSpace(text, end) + 1);

      const firstOffset = nextOffset;
      while (nextOffset < offsets.length && (offsets[nextOffset] as number) < base + end) nextOffset += 1;
      const isTrailing =
        at >= parent.end || (parent.end - start < TRAILING_CHARS && '"{['.includes(text[start] as string));
      if (count >= leading && nextOffset === firstOffset && !isTrailing) continue;
      const member = memberOf(parent, text.slice(keyStart, keyEnd), count, start, end);
      const isDropped =
        patterns && patternActionFor(text.slice(keyStart, isScalar(member) ? end : start + 1), patterns) === 'drop';
      if (!isDropped && member.depth <= DEEPEST_SHOWN) members.push(member);
    }
    return { count, members };
  }
}

function memberOf(parent: Node, key: string, index: number, start: number, end: number): Node {
  const { source } = parent;
  const kind = kindAt(source.text, start);
  const { field, isInList } = fieldOfMember(parent.field, key, index, source.text[start] as string);
  const isItem = isInList && !(source.isWrapper && parent.depth === 0);
  return { kind, source, start, end, key, index, lastIndex: index, parent, depth: parent.depth + 1, field, isItem };
}

/** The field that counted a member, whose value starts with the character `first`. */
export function fieldOfMember(
  outer: Field,
  key: string,
  index: number,
  first: string,
): { field: Field; isInList: boolean } {
  const column = first === '{' || first === '[' ? undefined : outer.columns[index];
  // Past the limits of the profile, a field also stands for all that is below it.
  const field = (key === '' ? (column ?? outer.items) : (outer.named.get(key) ?? outer.unnamed)) ?? outer;
  return { field, isInList: key === '' ? field === outer.items : outer.isMap && field === outer.unnamed };
}
