import { LimitReached, type ReduceOptions } from '../contract.ts';

export const QUOTE = 0x22;
const OPEN_ARRAY = 0x5b;
export const OPEN_OBJECT = 0x7b;
const BACKSLASH = 0x5c;
const COMMA = 0x2c;
const COLON = 0x3a;
/** Each closing bracket is this far from its opening one. */
const TO_CLOSE = 2;

const ESCAPE = /["\\/bfnrt]|u[\da-fA-F]{4}/y;
/** Python writes `NaN` and `Infinity`, which JSON does not have. */
const BARE_SCALAR = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null|NaN|-?Infinity/y;
const VALUES_PER_TIME_CHECK = 1 << 16;

/** The end of a scalar that is not JSON. */
const INVALID = -1;
export const WHOLE = -1;

type Limits = Pick<ReduceOptions, 'maxDepth' | 'checkTime'>;

/** Hears of each value in source order. The key spans its quotes; in an array, `keyStart` is `keyEnd` is the index. */
export interface Visitor {
  open(keyStart: number, keyEnd: number, start: number): void;
  close(start: number, end: number, members: number): void;
  scalar(keyStart: number, keyEnd: number, start: number, end: number): void;
}

export function skipSpace(text: string, from: number): number {
  let at = from;
  while (at < text.length) {
    const unit = text.charCodeAt(at);
    if (unit !== 0x20 && unit !== 0x0a && unit !== 0x0d && unit !== 0x09) break;
    at += 1;
  }
  return at;
}

export function scalarEnd(text: string, start: number): number {
  if (text.charCodeAt(start) !== QUOTE) return matchEnd(BARE_SCALAR, text, start);
  for (let at = start + 1; at < text.length; ) {
    const unit = text.charCodeAt(at++);
    if (unit === QUOTE) return at;
    if (unit === BACKSLASH) at = matchEnd(ESCAPE, text, at);
    if (unit < 0x20 || at === INVALID) break;
  }
  return INVALID;
}

function matchEnd(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : INVALID;
}

/** The end of a value in text that is known to be JSON. */
export function valueEnd(text: string, start: number): number {
  const first = text.charCodeAt(start);
  if (first !== OPEN_ARRAY && first !== OPEN_OBJECT) return scalarEnd(text, start);
  let at = start + 1;
  for (let depth = 1; depth > 0; at += 1) {
    const unit = text.charCodeAt(at);
    if (unit === QUOTE) at = scalarEnd(text, at) - 1;
    else if (unit === OPEN_ARRAY || unit === OPEN_OBJECT) depth += 1;
    else if (unit === OPEN_ARRAY + TO_CLOSE || unit === OPEN_OBJECT + TO_CLOSE) depth -= 1;
  }
  return at;
}

/** Where values end, by where they start. */
export type Ends = Pick<ReadonlyMap<number, number>, 'get'>;

/** Where a member is written. In an array the key is empty, and starts where the value does. */
export interface Member {
  readonly keyStart: number;
  readonly keyEnd: number;
  readonly start: number;
  readonly end: number;
}

/** The members of the container at `from`, in text that is known to be JSON. */
export function membersIn(text: string, from: number): Member[] {
  const members: Member[] = [];
  forEachMember(text, from, (member) => members.push(member));
  return members;
}

/** The same, one at a time. `knownEnds` spares a scan of the values that it has, by where they start. */
export function forEachMember(
  text: string,
  from: number,
  visit: (member: Member, index: number) => void,
  knownEnds?: Ends,
): void {
  const closer = text.charCodeAt(from) + TO_CLOSE;
  for (let at = skipSpace(text, from + 1), index = 0; text.charCodeAt(at) !== closer; index += 1) {
    const keyEnd = text.charCodeAt(from) === OPEN_OBJECT ? scalarEnd(text, at) : at;
    const start = keyEnd === at ? at : skipSpace(text, skipSpace(text, keyEnd) + 1);
    const end = knownEnds?.get(start) ?? valueEnd(text, start);
    visit({ keyStart: at, keyEnd, start, end }, index);
    at = skipSpace(text, end);
    if (text.charCodeAt(at) === COMMA) at = skipSpace(text, at + 1);
  }
}

/** A key without its quotes and escapes. */
export function keyText(written: string): string {
  return written.includes('\\') ? JSON.parse(written) : written.slice(1, -1);
}

export function isJson(text: string, limits: Limits): boolean {
  const ignore = (): void => {};
  return walk(text, { open: ignore, close: ignore, scalar: ignore }, limits) === WHOLE;
}

/**
 * Returns where the text stops being one JSON value, or `WHOLE`. Unlike `JSON.parse` it builds nothing and tells where
 * each value is written, so numbers keep their digits. It does not recurse.
 */
export function walk(text: string, visitor: Visitor, limits: Limits, from = 0): number {
  const outer: number[] = [];
  let container = -1;
  let bracket = 0;
  let members = 0;
  let at = skipSpace(text, from);
  for (let values = 1; ; values += 1) {
    if (values % VALUES_PER_TIME_CHECK === 0) limits.checkTime();
    let keyStart = members;
    let keyEnd = members;
    if (bracket === OPEN_OBJECT) {
      keyStart = at;
      keyEnd = text.charCodeAt(at) === QUOTE ? scalarEnd(text, at) : INVALID;
      if (keyEnd === INVALID) return at;
      at = skipSpace(text, keyEnd);
      if (text.charCodeAt(at) !== COLON) return at;
      at = skipSpace(text, at + 1);
    }

    members += 1;
    const first = text.charCodeAt(at);
    if (first === OPEN_ARRAY || first === OPEN_OBJECT) {
      if (outer.push(container, members) > 2 * limits.maxDepth) throw new LimitReached('maxDepth');
      visitor.open(keyStart, keyEnd, at);
      container = at;
      bracket = first;
      members = 0;
      at = skipSpace(text, at + 1);
      if (text.charCodeAt(at) !== bracket + TO_CLOSE) continue;
    } else {
      const end = scalarEnd(text, at);
      if (end === INVALID) return at;
      visitor.scalar(keyStart, keyEnd, at, end);
      at = skipSpace(text, end);
    }

    while (container >= 0 && text.charCodeAt(at) === bracket + TO_CLOSE) {
      visitor.close(container, at + 1, members);
      members = outer.pop() as number;
      container = outer.pop() as number;
      bracket = container < 0 ? 0 : text.charCodeAt(container);
      at = skipSpace(text, at + 1);
    }
    if (container < 0) return at === text.length ? WHOLE : at;
    if (text.charCodeAt(at) !== COMMA) return at;
    at = skipSpace(text, at + 1);
  }
}

export interface ReadValue {
  /** Where the text stops being JSON. */
  readonly stop: number;
  /** The end of the value or, if it breaks off, of its last whole member. */
  readonly end: number;
  /** The brackets that would close it there. */
  readonly closers: string;
}

/** Reads one value as far as it goes. Its depth is judged later. */
export function readValue(text: string, from: number, { checkTime }: Pick<Limits, 'checkTime'>): ReadValue {
  const open: string[] = [];
  let end = from;
  const visitor: Visitor = {
    open(_keyStart, _keyEnd, start) {
      open.push(text[start] === '{' ? '}' : ']');
      end = start + 1;
    },
    close(_start, containerEnd) {
      open.pop();
      end = containerEnd;
    },
    scalar(_keyStart, _keyEnd, start, scalarEnd) {
      // A number at the very end may have lost digits.
      if (scalarEnd < text.length || text.charCodeAt(start) === QUOTE) end = scalarEnd;
    },
  };
  const stop = walk(text, visitor, { maxDepth: Number.POSITIVE_INFINITY, checkTime }, from);
  return { stop: stop === WHOLE ? text.length : stop, end, closers: open.reverse().join('') };
}
