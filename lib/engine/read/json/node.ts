import { countUpTo } from '../../../base/lists.ts';
import { isBlank } from '../../signals/columns.ts';
import { gradeOfValue } from '../../signals/values.ts';
import type { Unit } from '../../tree.ts';
import { DEEPEST_SHOWN, type Field, type Marks } from './fields.ts';
import { type Scan, SEQUENCE } from './layout.ts';
import { keyOf, withTabsEscaped } from './scan.ts';

/** A hidden value is as if it were not there. A dropped one is left out like any other, and so is counted. */
export const MARK = { hidden: 1, dropped: 2 } as const;

export interface Source extends Scan {
  readonly marks: Marks;
  /** Those of the sequence's values, and of its plain text. */
  readonly fields: { readonly root: Field; readonly text: Field };
  /** Of a container with more members, only so many at its start are listed, and a few at its end. */
  readonly mostListed: number;
}

const LISTED_AT_END = 200;
/** Members that are written this long on average take more room each, so fewer of them could be shown. */
const RECORD = { chars: 64, fewer: 4 };

/** A value, as a place in its source. Nodes are made on demand, so that of a million records few ever become objects. */
export class Node implements Unit {
  readonly source: Source;
  readonly id: number;
  readonly start: number;
  readonly end: number;
  /** `lines` is the whole of JSON Lines, and `text` a line that is no JSON. */
  readonly kind: 'lines' | 'object' | 'array' | 'string' | 'bare' | 'text';
  /** As written, quotes included. Empty outside an object. */
  readonly key: string;
  readonly index: number;
  readonly parent: Node | undefined;
  readonly depth: number;
  readonly field: Field;
  /** Whether it is one of many alike: an item, a record or a member of a map. */
  readonly isItem: boolean;
  #ids: readonly number[] | undefined;
  #nodes: Map<number, Node> | undefined;
  #members: readonly Node[] | undefined;

  constructor(source: Source, id: number, parent?: Node, index = 0) {
    const { text, tape, texts, layout, fields } = source;
    this.source = source;
    this.id = id;
    this.start = tape.start(id);
    this.end = tape.end(id);
    this.key = keyOf(text, tape, id);
    this.index = index;
    this.parent = parent;
    this.depth = parent ? parent.depth + 1 : 0;
    const first = text[tape.valueStart(id)];
    if (id === SEQUENCE) this.kind = layout === 'lines' ? 'lines' : 'array';
    else
      this.kind = texts.has(id)
        ? 'text'
        : first === '{'
          ? 'object'
          : first === '['
            ? 'array'
            : first === '"'
              ? 'string'
              : 'bare';

    const outer = parent?.id === SEQUENCE ? undefined : parent?.field;
    if (!outer) {
      this.field = this.kind === 'text' ? fields.text : fields.root;
      // One document with text around it is no list.
      this.isItem = parent !== undefined && (layout === 'lines' || this.field.count > 1);
    } else if (this.key === '') {
      this.field = (this.isScalar ? outer.cells[index] : undefined) ?? outer.items ?? outer;
      this.isItem = this.field === outer.items;
    } else {
      this.field = outer.named.get(this.key) ?? outer.unnamed ?? outer;
      this.isItem = outer.isMap && this.field === outer.unnamed;
    }
  }

  get isScalar(): boolean {
    return this.kind === 'string' || this.kind === 'bare' || this.kind === 'text';
  }

  /** The value as it is written, without its key. */
  get written(): string {
    return this.source.text.slice(this.source.tape.valueStart(this.id), this.end);
  }

  /** That, without a string's quotes. */
  get value(): string {
    return this.kind === 'string' ? withTabsEscaped(this.written.slice(1, -1)) : this.written;
  }

  get size(): number {
    return this.end - this.source.tape.valueStart(this.id);
  }

  get isBlank(): boolean {
    return this.isScalar ? isBlank(this.value) : this.count === 0;
  }

  get grade(): number {
    if (!this.isScalar) return 0;
    return this.field.valueFor(this.value)?.grade ?? gradeOfValue(this.value, this.field);
  }

  /** How many values of its field are like it. */
  get alike(): number {
    return this.isScalar ? (this.field.valueFor(this.value)?.count ?? 1) : 1;
  }

  /** How many members it has. */
  get count(): number {
    return this.isScalar ? 0 : this.#memberIds().length;
  }

  /** Those that might be shown, in order. */
  get members(): readonly Node[] {
    if (!this.#members) {
      const { count, source } = this;
      const leading = Math.min(
        count,
        Math.ceil(source.mostListed / (this.size > RECORD.chars * count ? RECORD.fewer : 1)),
      );
      const trailing = Math.min(count - leading, LISTED_AT_END);
      const indexes = Array.from({ length: leading + trailing }, (_, nth) =>
        nth < leading ? nth : count - trailing + nth - leading,
      );
      this.#members = indexes.map((index) => this.#member(index)).filter((member) => member !== undefined);
    }
    return this.#members;
  }

  /** The innermost value that holds an offset. Nothing, if that is dropped or too deep to show. */
  at(offset: number): Node | undefined {
    const { tape } = this.source;
    const ids = this.isScalar ? [] : this.#memberIds();
    const index = countUpTo(ids, (id) => tape.start(id) <= offset) - 1;
    return index >= 0 && offset < tape.end(ids[index] as number) ? this.#member(index)?.at(offset) : this;
  }

  /** Itself and its ancestors, from the root down. */
  get path(): Node[] {
    const path: Node[] = [];
    for (let next: Node | undefined = this; next; next = next.parent) path.push(next);
    return path.reverse();
  }

  /** Itself and all the nodes below it, parents first. */
  get whole(): Node[] {
    const nodes: Node[] = [this];
    for (const next of nodes) for (const member of next.members) nodes.push(member);
    return nodes;
  }

  /** White space and hidden fields do not count, so that a document is treated alike however it is laid out. */
  isWithin(chars: number): boolean {
    if (this.size <= chars) return true;
    const { tape, text, marks } = this.source;
    let left = chars + this.key.length;
    for (let id = this.id; id < tape.next(this.id) && left >= 0; id += 1) {
      if (marks?.[id]) id = tape.next(id) - 1;
      else left -= tape.next(id) > id + 1 ? keyOf(text, tape, id).length + 3 : tape.end(id) - tape.start(id) + 1;
    }
    return left >= 0;
  }

  #memberIds(): readonly number[] {
    const { tape, marks } = this.source;
    this.#ids ??= marks ? tape.membersOf(this.id).filter((id) => marks[id] !== MARK.hidden) : tape.membersOf(this.id);
    return this.#ids;
  }

  #member(index: number): Node | undefined {
    const id = this.#memberIds()[index] as number;
    if (this.source.marks?.[id] || this.depth >= DEEPEST_SHOWN) return undefined;
    this.#nodes ??= new Map();
    const node = this.#nodes.get(index) ?? new Node(this.source, id, this, index);
    this.#nodes.set(index, node);
    return node;
  }
}
