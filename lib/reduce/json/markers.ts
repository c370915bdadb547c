import { counted } from '../../base/text.ts';
import { labelFor } from '../text/markers.ts';

/** Under this key an object, or a record of JSON Lines, carries a marker. */
export const MARKER_KEY = '"[trc]"';

/** Indexes count from 0, as in a JSON pointer. */
export function itemsMarker(from: number, to: number): string {
  return from === to ? `[trc: item ${from}]` : `[trc: ${to - from + 1} items, ${from}-${to}]`;
}

export function keysMarker(count: number): string {
  return `${counted(count, 'key')} cut`;
}

export function charsMarker(count: number): string {
  return `[trc: ${count} chars]`;
}

export function linesMarker(from: number, to: number): string {
  return from === to ? `line ${from}` : `lines ${from}-${to}`;
}

/** The record that carries a line of plain text among JSON Lines. */
export function textRecord(line: string): string {
  return `{${MARKER_KEY}:"not JSON","text":${JSON.stringify(labelOf(line) + line)}}`;
}

/** What must lead the inside of a string or key of the source, as written, so that it is not read as ours. */
export function labelOf(written: string): string {
  if (!written.includes('[') && !written.includes('\\u')) return '';
  const text = written.replace(/\\u00([2-7][\da-f])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  if (text.includes('[trc')) return labelFor('[trc]');
  return text.startsWith('[source] ') ? labelFor(text) : '';
}
