// How an input is JSON: as one document, as JSON Lines, or in parts with a little text between them.
import { countLineEnds } from '../../../base/text.ts';
import { scanValue, skipSpace, Tape } from './scan.ts';

/** The input as a sequence of values and lines of plain text. The sequence itself is the tape's first value. */
export interface Scan {
  readonly text: string;
  readonly tape: Tape;
  /** `parts` are values that are glued together, have text around them, or break off. */
  readonly layout: 'document' | 'lines' | 'parts';
  /** The members of the sequence that are plain text. */
  readonly texts: ReadonlySet<number>;
  readonly isCutOff: boolean;
}

export const SEQUENCE = 0;

/** With more plain text than this, it is a log that merely holds JSON. */
const MOST_TEXT = { lines: 20, ofParts: 0.1, ofLines: 0.2, ofManyLines: 0.001 };
/** A bracket in plain text, as in `[INFO]` or `[1/9]`, opens no value. */
const OPENING = /\{\s*"|\[\s*[{["]|\[\s*-?\d[\d.]*\s*,/g;
const JUDGED = { lines: 40, chars: 2 ** 22, leadingChars: 8192 };
/** A sample may end in the middle of a number or of `true`, and so seem invalid this near its end. */
const BARE_CHARS = 32;

/** Nothing, if the text is no JSON. */
export function scanJson(text: string, checkTime: () => void): Scan | undefined {
  return isRecordByRecord(text) ? scanLines(text, checkTime) : scanParts(text, checkTime);
}

/** Whether so much of JSON Lines is plain text that it had better be read as a log. */
export function isMuchText({ layout, texts, tape }: Scan): boolean {
  const lines = layout === 'lines' && texts.size > 0 ? tape.membersOf(SEQUENCE).length : Infinity;
  return (
    texts.size > MOST_TEXT.ofLines * lines || texts.size > Math.max(MOST_TEXT.lines, MOST_TEXT.ofManyLines * lines)
  );
}

/** Whether an input that starts so cannot be thinned line by line, because one value takes many lines or a huge one. */
export function mayBeDocument(sample: string): boolean {
  if (isOneRecordALine(sample)) return false;
  const rest = sample.slice(scanValue(sample, skipSpace(sample, 0), new Tape(), () => {}).stop);
  return rest.length < BARE_CHARS || /^"[^\n]*$/.test(rest) || scanJson(sample, () => {}) !== undefined;
}

/** No single document has a line that ends a value followed by one that starts another, with no comma between. */
function isOneRecordALine(text: string): boolean {
  const lines = text
    .slice(0, JUDGED.chars)
    .split('\n', JUDGED.lines)
    .map((line) => line.trimEnd())
    .filter(Boolean);
  const isRecord = lines.map((line) => /^(?:\{|\[["{[\d\]-])/.test(line) && /[}\]]$/.test(line));
  return 2 * isRecord.filter(Boolean).length > lines.length && isRecord.some((is, at) => is && isRecord[at + 1]);
}

/** `jq` prints records over many lines, with their brackets at the start of one. */
function isRecordByRecord(text: string): boolean {
  return isOneRecordALine(text) || (/^\s*[{[]\r?\n/.test(text) && /\n[}\]]\r?\n[{[]/.test(text.slice(0, JUDGED.chars)));
}

/** Reads any text as JSON Lines. What is no value up to the end of a line is plain text. */
export function scanLines(text: string, checkTime: () => void): Scan {
  const [tape, texts] = [new Tape(), new Set<number>()];
  tape.open(0, 0);
  const lineEndAt = (from: number): number => (text.indexOf('\n', from) + 1 || text.length + 1) - 1;
  for (let at = skipSpace(text, 0); at < text.length; at = skipSpace(text, at)) {
    const { length, depth } = tape;
    const { stop, isWhole } = scanValue(text, at, tape, checkTime);
    if (isWhole && skipSpace(text, stop) >= lineEndAt(stop)) {
      at = stop;
      continue;
    }
    Object.assign(tape, { length, depth });
    // The line on which it broke off may start a record of its own.
    const end = Math.max(lineEndAt(at), text.lastIndexOf('\n', stop));
    addTexts(text, text.lastIndexOf('\n', at) + 1, end, tape, texts);
    at = end;
  }
  tape.close(SEQUENCE, text.length);
  return { text, tape, layout: 'lines', texts, isCutOff: false };
}

function scanParts(text: string, checkTime: () => void): Scan | undefined {
  const [tape, texts] = [new Tape(), new Set<number>()];
  tape.open(0, 0);
  const first = skipSpace(text, 0);
  const { stop, isWhole } = scanValue(text, first, tape, checkTime);
  const isDocument = isWhole && skipSpace(text, stop) === text.length;
  // Most logs are spared any further look.
  if (!isDocument && text.slice(0, JUDGED.leadingChars).search(OPENING) < 0) return undefined;

  let [textChars, isCutOff] = [0, false];
  if (!isDocument) Object.assign(tape, { length: 1, depth: 0 });
  for (let at = isDocument ? text.length : 0; at < text.length; ) {
    OPENING.lastIndex = at;
    const start = OPENING.exec(text)?.index ?? text.length;
    // What follows the last whole member of a value that broke off is the rest of that member, and no text around it.
    const isRemnant = isCutOff && start === text.length && /^[\s,]*(?:"[^\n]*|\S{0,32})\s*$/.test(text.slice(at));
    if (!isRemnant) textChars += start - at;
    if (
      textChars > MOST_TEXT.ofParts * text.length ||
      countLineEnds(text.slice(at, start).trim()) > 2 * MOST_TEXT.lines
    )
      return undefined;
    addTexts(text, at, start, tape, texts);
    if (texts.size >= MOST_TEXT.lines) return undefined;
    if (start === text.length) break;
    const id = tape.length;
    isCutOff = !scanValue(text, start, tape, checkTime).isWhole || isCutOff;
    at = tape.end(id);
  }
  tape.close(SEQUENCE, text.length);
  return { text, tape, layout: isDocument ? 'document' : 'parts', texts, isCutOff };
}

/** Commas and brackets that are left of a broken value are no text. */
function addTexts(text: string, from: number, to: number, tape: Tape, texts: Set<number>): void {
  let start = from;
  for (const line of text.slice(from, to).split('\n')) {
    if (/[^\s,\]}]/.test(line)) {
      texts.add(tape.open(start, start));
      tape.close(tape.length - 1, start + line.length);
    }
    start += line.length + 1;
  }
}

/** The values of the sequence, or only that one. It is what a pointer starts from. */
export function rootOf({ tape, texts, layout }: Scan): { readonly id: number; readonly members?: readonly number[] } {
  const values = tape.membersOf(SEQUENCE).filter((id) => !texts.has(id));
  return values.length === 1 && layout !== 'lines' ? { id: values[0] as number } : { id: SEQUENCE, members: values };
}
