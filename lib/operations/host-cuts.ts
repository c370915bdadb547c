// How many characters of an MCP result each host sends on to its model. A saving counts against this, in a hook and
// in the proxy. `npm run test:hosts` holds the numbers to the real programs.
import { toBytes } from '../base/bytes.ts';

export interface ResultTraits {
  readonly isError?: boolean;
  /** It has a block with no text, such as an image. */
  readonly hasMedia?: boolean;
  readonly hasSeveralParts?: boolean;
}

export type HostCut = (text: string, traits?: ResultTraits) => number;

/** A notice and the first 2 KB, which Claude Code sends of a result that it has saved to a file. */
export const CLAUDE_CODE_PREVIEW_CHARS = 2250;
export const OPENCODE_MOST = { bytes: 51_200, lines: 2000 };
export const COPILOT_MOST_BYTES = 20 * 1024;
export const GEMINI_MOST_CHARS = 40_000;

export const sentByClaudeCode: HostCut = ({ length }, { isError, hasMedia } = {}) => {
  if (isError) return Math.min(length, 10_000);
  if (hasMedia) return Math.min(length, 93_900);
  // Of the longest it sends only a notice.
  if (length > 100_000) return 1400;
  return length > 50_000 ? CLAUDE_CODE_PREVIEW_CHARS : length;
};

export const sentByCodex: HostCut = (text) => charsWithinBytes(text, 48_000);

export const sentByOpenCode: HostCut = (text, { isError } = {}) => {
  if (isError) return text.length;
  const { bytes, lines } = OPENCODE_MOST;
  return withNotice(charsWithinBytes(text.split('\n', lines).join('\n'), bytes), 380, text);
};

export const sentByPi: HostCut = (text) => withNotice(charsWithinBytes(text, 20 * 1024), 210, text);

/** Of a long result it sends a notice and the first 500 characters. */
export const sentByCopilot: HostCut = (text) => (toBytes(text).length > COPILOT_MOST_BYTES ? 870 : text.length);

/** It cuts a result of one part sooner than one of several, and sends an error whole, as JSON. */
export const sentByGemini: HostCut = (text, { isError, hasSeveralParts } = {}) =>
  isError ? JSON.stringify(text).length : withNotice(hasSeveralParts ? 65_300 : GEMINI_MOST_CHARS, 200, text);

const withNotice = (kept: number, noticeChars: number, text: string): number =>
  Math.min(text.length, kept + noticeChars);

/** About how many characters of `text` fit in a number of UTF-8 bytes. */
function charsWithinBytes(text: string, bytes: number): number {
  if (text.length * 3 <= bytes) return text.length;
  return Math.round(text.length * Math.min(1, bytes / toBytes(text).length));
}
