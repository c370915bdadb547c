// Text that is nearly JSON: values glued together, a document with a label, headers or a status code around it, or one
// that is cut off. Its parts are put into one array, which is then shortened like any document.
import { countLineEnds } from '../../base/text.ts';
import type { ReduceOptions } from '../contract.ts';
import { withoutCodes } from '../text/terminal.ts';
import { readValue } from './scan.ts';

export interface NearJson {
  /** A JSON array, in which each part is on the line that it had in the input. A line of plain text is a string. */
  readonly text: string;
  /** Where those strings start. */
  readonly textOffsets: readonly number[];
  /** How many parts are JSON values. */
  readonly values: number;
  /** Whether brackets were added to close a value that broke off. */
  readonly isCutOff: boolean;
}

/** With more plain text than this, in lines or as a share of the input, it is a log that merely holds JSON. */
export const MOST_TEXT_LINES = 20;
const TEXT_SHARE = 0.1;
/** A bracket in plain text, as in `[INFO]` or `[1/9]`, opens no value. */
const OPENING = /\{\s*"|\[\s*[{["]|\[\s*-?\d[\d.]*\s*,/g;
const LEADING_CHARS = 8192;

/** Whether a value opens near the start of a text. This spares most logs any further look. */
export function opensValueEarly(text: string): boolean {
  return text.slice(0, LEADING_CHARS).search(OPENING) >= 0;
}

export function readNearJson(input: string, options: Pick<ReduceOptions, 'checkTime'>): NearJson | undefined {
  const array = new PartList();
  let textChars = 0;
  let isCutOff = false;
  for (let at = 0; at < input.length; ) {
    OPENING.lastIndex = at;
    const start = OPENING.exec(input)?.index ?? input.length;
    // What follows the last whole member of a value that broke off is the rest of that member, and no text around it.
    const isRemnant = isCutOff && start === input.length && !input.slice(at).trim().includes('\n');
    if (!isRemnant) textChars += start - at;
    if (textChars > TEXT_SHARE * input.length || !array.addText(input.slice(at, start))) return undefined;
    if (start === input.length) break;

    const { end, closers } = readValue(input, start, options);
    array.addValue(input.slice(start, end) + closers);
    isCutOff ||= closers !== '';
    at = end;
    options.checkTime();
  }
  const { textOffsets, values } = array;
  return values > 0 ? { text: `${array.text}]`, textOffsets, values, isCutOff } : undefined;
}

class PartList {
  text = '[';
  values = 0;
  readonly textOffsets: number[] = [];

  addValue(value: string): void {
    this.#add(value);
    this.values += 1;
  }

  /** Returns whether there was room. Commas and brackets that are left of a broken value are no text. */
  addText(text: string): boolean {
    if (countLineEnds(text.trim()) > 2 * MOST_TEXT_LINES) return false;
    for (const [index, line] of text.split('\n').entries()) {
      if (index > 0) this.text += '\n';
      if (/^[\s,\]}]*$/.test(line)) continue;
      this.textOffsets.push(this.#add(JSON.stringify(withoutCodes(line))));
    }
    return this.textOffsets.length < MOST_TEXT_LINES;
  }

  /** Returns the part's offset. */
  #add(part: string): number {
    if (this.values + this.textOffsets.length > 0) this.text += ',';
    this.text += part;
    return this.text.length - part.length;
  }
}
