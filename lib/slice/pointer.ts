import { toText } from '../base/bytes.ts';
import { parsedOrNothing } from '../base/json.ts';
import type { Rereadable, Span } from './contract.ts';
import { LF } from './segments.ts';

export type PointerMiss = 'not-json' | 'no-value' | 'no-record';

/** Where the value at `path` is written. In JSON Lines, the path starts with the index of the record. */
export async function locateValue(source: Rereadable, path: readonly string[]): Promise<Span | PointerMiss> {
  const single = await scan(source, ['0', ...path], 1);
  if (single.records <= 1) return single.found ?? (single.isJson && single.records > 0 ? 'no-value' : 'not-json');
  if (path.length === 0) return { start: 0, end: source.size };
  const several = await scan(source, path, Number(path[0]) + 1 || 0);
  return several.found ?? (several.isJson ? 'no-record' : 'not-json');
}

/** In a path, it stands for every member of an object or array. */
export const EVERY: unique symbol = Symbol('every member');
export type Path = readonly (string | typeof EVERY)[];

/** A value, with the keys and indexes that lead to it. */
export interface Located extends Span {
  readonly keys: readonly string[];
  /** It is in an array, or a record of JSON Lines. */
  readonly isItem: boolean;
}

/** Whether the source is one JSON document, JSON Lines, or neither. */
export async function layoutOf(source: Rereadable): Promise<'document' | 'lines' | undefined> {
  const { records, isJson } = await scan(source, [], 1);
  if (records > 1) return 'lines';
  return isJson && records === 1 ? 'document' : undefined;
}

async function scan(source: Rereadable, path: readonly string[], mostRecords: number): Promise<PointerScanner> {
  const scanner = new PointerScanner(path);
  for await (const chunk of source.chunks()) {
    scanner.push(chunk);
    scanner.all.length = 0;
    if (!scanner.isJson || scanner.records > mostRecords) return scanner;
  }
  scanner.push(Uint8Array.of(LF));
  return scanner;
}

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
/** Spaces, separators, and the bytes of a byte order mark. */
const BETWEEN_VALUES = ' \t\r\n,:\xef\xbb\xbf';
const IN_LITERAL = '0123456789+-.eEtrufalsn';

/** An object or array on the way to the value. The top level counts as an array of records. */
interface Container {
  readonly isObject: boolean;
  /** How many keys and values have begun in it. */
  count: number;
  /** Of the member that is being read. In an array it is the index. */
  key?: string;
}

/**
 * Follows a path through JSON as it streams by. Parsers want the whole text in memory; this holds only a key at a time,
 * and merely counts the depth of what lies off the path. Of a repeated key the last wins, as in `JSON.parse`.
 */
export class PointerScanner {
  found: Span | undefined;
  /** Every value that the path has led to, for the caller to take out. */
  readonly all: Located[] = [];
  records = 0;
  isJson = true;
  readonly #path: Path;
  readonly #frames: Container[] = [{ isObject: false, count: 0 }];
  #state: 'between' | 'string' | 'escape' | 'literal' = 'between';
  #offset = 0;
  #depth = 0;
  #start: number | undefined;
  #key: number[] | undefined;

  constructor(path: Path) {
    this.#path = path;
  }

  /** Where the value starts that the path has led to and that has not ended yet. */
  get openAt(): number | undefined {
    return this.#start;
  }

  push(chunk: Uint8Array): void {
    for (let at = 0; at < chunk.length && this.isJson; at += 1, this.#offset += 1) {
      const byte = chunk[at] ?? 0;
      if (this.#state === 'string' || this.#state === 'escape') this.#inString(byte);
      else this.#outsideString(String.fromCharCode(byte));
    }
  }

  #inString(byte: number): void {
    // An escape takes six bytes for one character: a key that is longer still cannot be the one wanted.
    const step = this.#path[this.#depth] ?? '';
    if (this.#key && this.#key.push(byte) > (step === EVERY ? Infinity : 6 * step.length + 2)) this.#key = undefined;
    if (this.#state === 'escape') this.#state = 'string';
    else if (byte === BACKSLASH) this.#state = 'escape';
    else if (byte === LF) this.isJson = false;
    else if (byte === QUOTE) {
      if (this.#key) this.#endKey(this.#key);
      this.#endValue(this.#offset + 1);
    }
  }

  #outsideString(char: string): void {
    if (IN_LITERAL.includes(char)) {
      if (this.#state !== 'literal') this.#beginValue(char);
      this.#state = 'literal';
      return;
    }
    if (this.#state === 'literal') this.#endValue(this.#offset);
    if (char === '"') {
      this.#beginValue(char);
      this.#state = 'string';
    } else if (char === '{' || char === '[') {
      this.#beginValue(char);
      this.#depth += 1;
    } else if ((char === '}' || char === ']') && this.#depth > 0) {
      if (this.#frames.length > this.#depth) this.#frames.pop();
      this.#depth -= 1;
      this.#endValue(this.#offset + 1);
    } else if (!BETWEEN_VALUES.includes(char)) this.isJson = false;
  }

  #beginValue(char: string): void {
    const frame = this.#frames[this.#depth];
    if (!frame) return;
    const index = frame.count++;
    if (this.#depth === 0) this.records += 1;
    if (frame.isObject && index % 2 === 0) {
      frame.key = undefined;
      this.#key = char === '"' ? [QUOTE] : undefined;
      return;
    }
    if (!frame.isObject) frame.key = String(index);
    const step = this.#path[this.#depth];
    if (step === undefined || (step !== EVERY && step !== frame.key)) return;
    this.found = undefined;
    if (this.#depth === this.#path.length - 1) this.#start = this.#offset;
    else if (char === '{' || char === '[') this.#frames.push({ isObject: char === '{', count: 0 });
  }

  #endKey(bytes: number[]): void {
    this.#key = undefined;
    const key = parsedOrNothing(toText(Uint8Array.from(bytes)));
    if (typeof key === 'string') (this.#frames[this.#depth] as Container).key = key;
    else this.isJson = false;
  }

  #endValue(end: number): void {
    this.#state = 'between';
    if (this.#start === undefined || this.#depth !== this.#path.length - 1) return;
    this.found = { start: this.#start, end };
    const keys = this.#frames.map(({ key = '' }) => key);
    this.all.push({ ...this.found, keys, isItem: !this.#frames.at(-1)?.isObject });
    this.#start = undefined;
  }
}

/** What stands before a value in a reply. A pointer that could be misread is written as a JSON string. */
export function pointerLabel(pointer: string): string {
  if (pointer === '') return '';
  return `${/[\0-\x1f]|: /.test(pointer) ? JSON.stringify(pointer) : pointer}: `;
}
