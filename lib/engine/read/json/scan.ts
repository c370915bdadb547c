// The only JSON scanner. Unlike `JSON.parse` it builds no values and notes where each is written, so numbers keep their digits.
// It forgives what people and simple programs often write: a comma before a closing bracket, and a tab in a string.

const [QUOTE, BACKSLASH, COMMA, COLON, OPEN_ARRAY, OPEN_OBJECT] = [0x22, 0x5c, 0x2c, 0x3a, 0x5b, 0x7b];
/** Each closing bracket is this far from its opening one. */
const TO_CLOSE = 2;

const ESCAPE = /["\\/bfnrt]|u[\da-fA-F]{4}/y;
/** Python writes `NaN` and `Infinity`, which JSON does not have. */
const BARE_SCALAR = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null|NaN|-?Infinity/y;
const VALUES_PER_TIME_CHECK = 1 << 16;
/** The end of a scalar that is not JSON. */
const INVALID = -1;

/** Values in the order of their starts, each known by its place here. A document may have millions, so none is an object. */
export class Tape {
  length = 0;
  /** How deep its containers nest. */
  depth = 0;
  #cells = new Int32Array(1024);

  /** Where it starts, with its key if it has one. */
  start(id: number): number {
    return this.#cells[4 * id] as number;
  }

  valueStart(id: number): number {
    return this.#cells[4 * id + 1] as number;
  }

  end(id: number): number {
    return this.#cells[4 * id + 2] as number;
  }

  /** The first value after all that it holds. */
  next(id: number): number {
    return this.#cells[4 * id + 3] as number;
  }

  membersOf(id: number): number[] {
    const members: number[] = [];
    for (let member = id + 1; member < this.next(id); member = this.next(member)) members.push(member);
    return members;
  }

  open(start: number, valueStart: number): number {
    if (4 * this.length === this.#cells.length) {
      const cells = new Int32Array(2 * this.#cells.length);
      cells.set(this.#cells);
      this.#cells = cells;
    }
    this.#cells[4 * this.length] = start;
    this.#cells[4 * this.length + 1] = valueStart;
    return this.length++;
  }

  close(id: number, end: number): void {
    this.#cells[4 * id + 2] = end;
    this.#cells[4 * id + 3] = this.length;
  }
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

function scalarEnd(text: string, start: number): number {
  if (text.charCodeAt(start) !== QUOTE) return matchEnd(BARE_SCALAR, text, start);
  for (let at = start + 1; at < text.length; ) {
    const unit = text.charCodeAt(at++);
    if (unit === QUOTE) return at;
    if (unit === BACKSLASH) at = matchEnd(ESCAPE, text, at);
    if ((unit < 0x20 && unit !== 0x09) || at === INVALID) break;
  }
  return INVALID;
}

function matchEnd(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : INVALID;
}

/** The key of a member as it is written, quotes included. Empty outside an object. */
export function keyOf(text: string, tape: Tape, id: number): string {
  const start = tape.start(id);
  return start === tape.valueStart(id) ? '' : text.slice(start, scalarEnd(text, start));
}

export const withTabsEscaped = (written: string): string => written.replaceAll('\t', '\\t');

/** A string without its quotes and escapes. */
export function unescaped(written: string): string {
  return written.includes('\\') ? JSON.parse(withTabsEscaped(written)) : written.slice(1, -1);
}

export interface Scanned {
  /** Where the value ends or, if it breaks off, where the text stops being JSON. */
  readonly stop: number;
  readonly isWhole: boolean;
}

/** Adds the value at `from` to the tape, as far as it goes: one that breaks off ends after its last whole member. */
export function scanValue(text: string, from: number, tape: Tape, checkTime: () => void): Scanned {
  const open: number[] = [];
  let bracket = 0;
  let at = from;
  let reached = from;
  for (;;) {
    if (tape.length % VALUES_PER_TIME_CHECK === 0) checkTime();
    const start = at;
    if (bracket === OPEN_OBJECT) {
      const keyEnd = text.charCodeAt(at) === QUOTE ? scalarEnd(text, at) : INVALID;
      if (keyEnd === INVALID) break;
      at = skipSpace(text, keyEnd);
      if (text.charCodeAt(at) !== COLON) break;
      at = skipSpace(text, at + 1);
    }
    const first = text.charCodeAt(at);
    if (first === OPEN_ARRAY || first === OPEN_OBJECT) {
      tape.depth = Math.max(tape.depth, open.push(tape.open(start, at)));
      bracket = first;
      reached = at + 1;
      at = skipSpace(text, reached);
      if (text.charCodeAt(at) !== bracket + TO_CLOSE) continue;
    } else {
      const end = scalarEnd(text, at);
      if (end === INVALID) break;
      // A number at the very end may have lost digits.
      if (end === text.length && first !== QUOTE && open.length > 0) break;
      tape.close(tape.open(start, at), end);
      reached = end;
      at = skipSpace(text, end);
    }
    let isCommaRead = false;
    while (open.length > 0) {
      isCommaRead = text.charCodeAt(at) === COMMA;
      if (isCommaRead) at = skipSpace(text, at + 1);
      if (text.charCodeAt(at) !== bracket + TO_CLOSE) break;
      reached = at + 1;
      tape.close(open.pop() as number, reached);
      if (open.length > 0) bracket = text.charCodeAt(tape.valueStart(open[open.length - 1] as number));
      at = skipSpace(text, reached);
    }
    if (open.length === 0) return { stop: reached, isWhole: true };
    if (!isCommaRead) break;
  }
  for (const id of open) tape.close(id, reached);
  return { stop: at, isWhole: false };
}
