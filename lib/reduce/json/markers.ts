import { labelFor } from '../text/markers.ts';

/** Under this key an object, or a record of JSON Lines, carries a marker. */
export const MARKER_KEY = '"[trc]"';

/** The record that carries a line of plain text among JSON Lines. */
export function textRecord(line: string): string {
  return `{${MARKER_KEY}:"not JSON","text":${JSON.stringify(labelOf(line) + line)}}`;
}

/** The label that goes in front of a string or key of the source which could be mistaken for a marker. */
export function labelOf(written: string): string {
  if (!written.includes('[') && !written.includes('\\u')) return '';
  const text = written.replace(/\\u00([2-7][\da-f])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  if (text.includes('[trc')) return labelFor('[trc]');
  return text.startsWith('[source] ') ? labelFor(text) : '';
}
