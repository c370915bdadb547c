// Prints JSON that still parses, with a marker for each gap.
import { countUpTo, sumOf } from '../../base/lists.ts';
import { counted } from '../../base/text.ts';
import type { Fitted, KeptRange, MatchedUnit } from '../contract.ts';
import type { Header, Page, Tally } from '../page.ts';
import type { Json } from '../read/json/index.ts';
import { SEQUENCE } from '../read/json/layout.ts';
import type { Node } from '../read/json/node.ts';
import { unescaped, withTabsEscaped } from '../read/json/scan.ts';
import { addRange } from './lines.ts';
import { pointerTo } from './markers.ts';
import { type Folder, labelOf } from './strings.ts';

/** Under this key an object, or a record of JSON Lines, carries a marker. */
const MARKER_KEY = '"[trc]"';
/** What the header takes beside its own text, wherever it ends up: at most a record or a member of its own. */
const HEADER_OVERHEAD = `{${MARKER_KEY}:""}\n`.length;
/** What carries a line of plain text among JSON Lines. */
const TEXT_RECORD = { start: `{${MARKER_KEY}:"not JSON","text":`, end: '}' };

interface Shown {
  readonly reason: string;
  /** In source order. */
  readonly members: Node[];
  /** Of a string. */
  parts: readonly string[];
  width: number;
}

/** It prices each addition exactly, without writing the text. */
export class JsonPage implements Page<Node> {
  readonly emptyChars: number;
  readonly #json: Json;
  readonly #fold: Folder;
  readonly #widthOf: (node: Node) => number;
  readonly #shown = new Map<Node, Shown>();

  /** `widthOf` is that of a string until an offer unfolds it. */
  constructor(json: Json, fold: Folder, widthOf: (node: Node) => number) {
    this.#json = json;
    this.#fold = fold;
    this.#widthOf = widthOf;
    this.emptyChars = this.#show(json.root, 'heading', 0) + HEADER_OVERHEAD + 1;
  }

  get widestTally(): Tally {
    return this.#tally(this.#total);
  }

  has(node: Node): boolean {
    return this.#shown.has(node);
  }

  costOf(nodes: readonly Node[], width = 0): number {
    const added = nodes.filter((node) => !this.has(node));
    const ofGrowth = sumOf(nodes, (node) => this.#growthOf(node, width)?.cost ?? 0);
    const cost = sumOf(added, (node) => this.#show(node, '', width));
    for (const node of added.reverse()) {
      const siblings = this.#shown.get(node.parent as Node)?.members ?? [];
      siblings.splice(placeAmong(siblings, node), 1);
      this.#shown.delete(node);
    }
    return cost + ofGrowth;
  }

  add(nodes: readonly Node[], reasonOf: (node: Node) => string, width = 0): void {
    for (const node of nodes) {
      const shown = this.#shown.get(node);
      if (!shown) this.#show(node, reasonOf(node), width);
      else if (width > shown.width)
        Object.assign(shown, { width, parts: this.#growthOf(node, width)?.parts ?? shown.parts });
    }
  }

  compact(): number {
    return 0;
  }

  print(header: Header, headerRoom: number): Pick<Fitted, 'text' | 'kept'> {
    const text = this.#write(this.#json.root, escapedHeader(header, this.#tally(this.#countKept()), headerRoom));
    return { text: `${text}\n`, kept: this.#keptRanges() };
  }

  /** The header as a JSON string. The only JSON of one character is a digit. */
  printHeader(header: Header, budget: number): string {
    return budget === 1 ? '0' : `"${escapedHeader(header, this.#tally(0), budget - 3)}"\n`.slice(0, budget);
  }

  printAlone(record: Node): MatchedUnit {
    const text = this.has(record) ? this.#write(record, '').replaceAll('\n', '') : '"[trc: cut]"';
    if (this.#json.isThinned || record.kind === 'text')
      return { lines: [{ number: this.#json.lineOf(record.start), text }] };
    const [, ...steps] = record.path.filter(
      ({ id, parent, isItem }) => id === SEQUENCE || parent?.id !== SEQUENCE || isItem,
    );
    const keyOf = ({ key, index, parent, source }: Node): string =>
      key !== ''
        ? unescaped(key)
        : `${index - (parent?.id === SEQUENCE ? sumOf(source.texts, (id) => Number(id < record.id)) : 0)}`;
    return { pointer: pointerTo(steps.map(keyOf)), text };
  }

  // Prices

  /** Returns what it added. The parent must be shown. */
  #show(node: Node, reason: string, leastWidth: number): number {
    const width = isText(node) ? Math.max(leastWidth, this.#widthOf(node)) : Infinity;
    const parts = isText(node) ? this.#fold(node, width) : [];
    this.#shown.set(node, { reason, members: [], parts, width });
    const inParent = node.parent ? this.#insert(node, node.parent) : 0;
    if (node.kind === 'bare') return inParent + node.size;
    if (isText(node)) return inParent + charsOf(parts) + this.#framed(node, '').length;
    if (node.kind === 'lines') return this.#gapChars(node, ...this.#extentOf(node));
    return inParent + 2 + (node.count === 0 ? 0 : this.#gapChars(node, 0, node.count - 1) - separatorOf(node).length);
  }

  #insert(node: Node, parent: Node): number {
    const siblings = (this.#shown.get(parent) as Shown).members;
    const at = placeAmong(siblings, node);
    siblings.splice(at, 0, node);
    const own = prefixOf(node).length + separatorOf(parent).length;
    const [first, last] = this.#extentOf(parent);
    if (parent.kind === 'object')
      return own + this.#gapChars(parent, siblings.length, last) - this.#gapChars(parent, siblings.length - 1, last);
    const [above, below] = [siblings[at - 1], siblings[at + 1]];
    const [from, to] = [above ? this.#placesOf(above)[1] + 1 : first, below ? this.#placesOf(below)[0] - 1 : last];
    const [start, end] = this.#placesOf(node);
    return (
      own +
      this.#gapChars(parent, from, start - 1) +
      this.#gapChars(parent, end + 1, to) -
      this.#gapChars(parent, from, to)
    );
  }

  #growthOf(node: Node, width: number): { parts: string[]; cost: number } | undefined {
    const shown = this.#shown.get(node);
    if (!shown || width <= shown.width || shown.parts.length === 1) return undefined;
    const parts = this.#fold(node, width);
    return { parts, cost: charsOf(parts) - charsOf(shown.parts) };
  }

  /** The places of a container's first and last members. Items count from 0, and JSON Lines by their lines. */
  #extentOf({ kind, count }: Node): [first: number, last: number] {
    return kind === 'lines' ? [1, this.#json.totalLines()] : [0, count - 1];
  }

  #placesOf({ parent, index, start, end }: Node): [first: number, last: number] {
    return parent?.kind === 'lines' ? [this.#json.lineOf(start), this.#json.lineOf(end - 1)] : [index, index];
  }

  #gapChars(container: Node, from: number, to: number): number {
    return from > to
      ? 0
      : gapOf(container.kind, from, to, '', spaceOf(container)).length + separatorOf(container).length;
  }

  // Writing

  #framed({ kind, parent }: Node, inside: string): string {
    return kind === 'text' && parent?.kind === 'lines'
      ? `${TEXT_RECORD.start}"${inside}"${TEXT_RECORD.end}`
      : `"${inside}"`;
  }

  /** The first marker also holds the header. */
  #write(top: Node, header: string): string {
    let unplaced = top.kind === 'lines' || header === '' ? '' : ` ${header}`;
    const takeHeader = (): string => {
      const taken = unplaced;
      unplaced = '';
      return taken;
    };
    const write = (node: Node): string => {
      const { members, parts } = this.#shown.get(node) as Shown;
      if (node.kind === 'bare') return node.written;
      if (isText(node))
        return this.#framed(node, parts.map((part, at) => (at % 2 === 0 ? part : part + takeHeader())).join(''));

      const written: string[] = [];
      let [next, last] = this.#extentOf(node);
      // An object has one marker, at its first cut, because a second would repeat the key.
      let isMarked = false;
      const markUpTo = (place: number): void => {
        if (place <= next || isMarked) return;
        isMarked = node.kind === 'object';
        written.push(
          gapOf(node.kind, isMarked ? members.length : next, isMarked ? last : place - 1, takeHeader(), spaceOf(node)),
        );
      };
      for (const member of members) {
        const [start, end] = this.#placesOf(member);
        markUpTo(start);
        written.push(prefixOf(member) + write(member));
        next = end + 1;
      }
      markUpTo(last + 1);
      const asMember = `${MARKER_KEY}:"${header}"`;
      if (node === top && unplaced !== '') written.push(node.kind === 'array' ? `"${header}"` : asMember);
      const inside = written.join(separatorOf(node));
      if (node.kind === 'lines') return header === '' ? inside : `{${asMember}}\n${inside}`;
      return node.kind === 'array' ? `[${inside}]` : `{${inside}}`;
    };
    return write(top);
  }

  // What the header and the report say

  get #total(): number {
    const { root, totalLines, values, hiddenValues } = this.#json;
    return root.kind === 'lines' ? totalLines() : values + hiddenValues;
  }

  #tally(kept: number): Tally {
    const { root } = this.#json;
    if (root.isScalar) return { kept: `a value of ${root.size} chars`, selectors: 'bytes' };
    const isLines = root.kind === 'lines';
    return {
      kept: `kept ${kept} of ${counted(this.#total, isLines ? 'line' : 'value')}`,
      selectors: isLines ? 'lines' : 'pointer',
    };
  }

  /** Values that are whole or, of JSON Lines, lines. An indented record with a cut in it counts as one line. */
  #countKept(): number {
    const { root } = this.#json;
    if (root.kind !== 'lines') return sumOf(this.#shown.values(), ({ parts }) => Number(parts.length <= 1));
    const isWhole = (node: Node): boolean => {
      const { members, parts } = this.#shown.get(node) as Shown;
      return parts.length <= 1 && members.length === node.count && members.every(isWhole);
    };
    return sumOf(this.#shown.get(root)?.members ?? [], (record) => {
      const [first, last] = this.#placesOf(record);
      return 1 + (isWhole(record) ? last - first : 0);
    });
  }

  /** The lines on which something shown starts. A line that holds a failure gives that as its reason. */
  #keptRanges(): KeptRange[] {
    const { root, lineOf } = this.#json;
    const lines: KeptRange[] = [];
    for (const [node, { reason }] of [...this.#shown].sort(([a], [b]) => a.start - b.start)) {
      if (node.kind === 'lines') continue;
      const [from, last] = [lineOf(node.start), lines.at(-1)];
      if (!last || last.to < from)
        lines.push({ from, to: root.kind === 'lines' ? lineOf(node.end - 1) : from, reason });
      else if (reason === 'failure' || last.reason === 'heading') lines[lines.length - 1] = { ...last, reason };
    }
    const ranges: KeptRange[] = [];
    for (const range of lines) addRange(ranges, range);
    return ranges;
  }
}

const isText = ({ kind }: Node): boolean => kind === 'string' || kind === 'text';
const charsOf = (parts: readonly string[]): number => sumOf(parts, ({ length }) => length);
const placeAmong = (siblings: readonly Node[], node: Node): number =>
  countUpTo(siblings, ({ index }) => index < node.index);

/** What follows commas and colons. A record of JSON Lines keeps its own spacing, so that it reads as its line does. */
function spaceOf(node: Node): string {
  if (node.source.layout !== 'lines' || !node.parent) return '';
  const { text, tape } = node.source;
  const { id, start, end } = node.path[1] as Node;
  const isSpaced = end > start + 2 && text[start + 1] === '"' && text[tape.valueStart(id + 1) - 1] === ' ';
  return isSpaced ? ' ' : '';
}

const separatorOf = (container: Node): string => (container.kind === 'lines' ? '\n' : `,${spaceOf(container)}`);

/** What stands before a member's value: its key and, for a record in a document, a new line. */
export function prefixOf(node: Node): string {
  const { key, source, isItem, isScalar } = node;
  const lineBreak = isItem && !isScalar && source.layout !== 'lines' ? '\n' : '';
  return key === ''
    ? lineBreak
    : `${lineBreak}"${labelOf(key.slice(1, -1))}${withTabsEscaped(key.slice(1))}:${spaceOf(node)}`;
}

/** The marker for a run of members, with `addition` at its end. */
function gapOf(kind: Node['kind'], from: number, to: number, addition: string, space = ''): string {
  const count = to - from + 1;
  if (kind === 'lines') return `{${MARKER_KEY}:"${count === 1 ? `line ${from}` : `lines ${from}-${to}`}"}`;
  if (kind === 'array') return `"[trc: ${count === 1 ? `item ${from}` : `${count} items, ${from}-${to}`}]${addition}"`;
  return `${MARKER_KEY}:${space}"${counted(count, 'key')} cut${addition}"`;
}

/** The header as it is written inside a JSON string, within `room`. */
function escapedHeader(header: Header, tally: Tally, room: number): string {
  const text = header(tally, room);
  const escaped = JSON.stringify(text).slice(1, -1);
  return escaped.length <= room || text === '' ? escaped : escapedHeader(header, tally, text.length - 1);
}
