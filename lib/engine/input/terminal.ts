import ansiRegex from 'ansi-regex';
import stripAnsi from 'strip-ansi';
import { colourCode, ESCAPE } from '../../base/colour.ts';
import { endOf, startOf } from '../../base/text.ts';
import { alarmIn } from '../signals/grade.ts';
import { anyOf } from '../signals/patterns.ts';
import { ANY_LABEL } from '../signals/vocabulary.ts';

const COLOUR_CODES = new RegExp(colourCode(ESCAPE), 'g');
/** A message to the terminal program, which `strip-ansi` leaves in. One runner sends its time stamps so. */
const APPLICATION_COMMAND = /\x1b_[^\x07\x1b]{0,200}(?:\x07|\x1b\\)/g;
/** How far a code is looked for on each side of a cut. The longest common one is a link, with its address. */
const CODE_CHARS = 2048;
/** What a crash or a rotation leaves in a log. Fewer in a row may be separators. */
export const NUL_RUN = /\0{8,}/g;

/** A carriage return goes back one row only, so it cannot draw over a text that is wider than a screen. */
const ROW_CHARS = 500;
/** A redraw covers the state before it, so it is hardly shorter. */
const SHORTER_CHARS = 12;
/** Erases the row, or moves to another one. grep and gcc put an erase after each colour, which means nothing. */
const ERASES = /(?<!\x1b\[[\d;]{0,12}m)\x1b\[\d{0,3}[ABEFJK]/;
const ERASED_ITSELF = /\x1b\[[12]K(?:\x1b\[[\d;]*[Gm])*$/;
const METER = anyOf([
  /\d ?%/, // 42%
  /(?<![\d/])\d{1,12}[a-z ]{0,4}(?:\/| of )\s?\d{1,12}(?![\d/])/, // 3/50 and 3 of 50, but no date
  /[-\d]:[-\d]{2}:[-\d]{2}\s+[\d.]+[kMG]?$/, // curl: 0:00:01 --:--:-- 28509
  /={10}|[#█]{5}/, // ######
]);
const LEADING_METER = /^\W{0,4}\d{1,6}(?:%|\/\d+\])/;
/** What no meter prints. Between digits a comma may be part of a number. */
const DATA = anyOf([
  /[^\d\s][,;]\S|\d[,;][^\d\s]/, // 7,Oslo
  /<\/\w/, // </row>
]);
const WORD = /(?<![\p{L}\d])\p{L}[\p{L}\d_]+/gu;
const UNIT = /^(?:[kmg]i?b|bytes|ms|eta)$/i;

/** What a terminal would not show either, and the header names. */
export interface Removed {
  /** States of a line that a later one replaced. */
  redraws: number;
  nuls: number;
}

/** A line less its escape codes and the CR of a CRLF. Redraws stay: use this where no header would count them. */
export function withoutCodes(raw: string): string {
  let text = raw.endsWith('\r') ? raw.slice(0, -1) : raw;
  if (text.includes('^[[')) text = text.replace(COLOUR_CODES, '');
  if (text.includes('\x1b_')) text = text.replace(APPLICATION_COMMAND, '');
  return stripAnsi(text);
}

/** Like `startOf`, but it ends before an escape code rather than inside it, where half a code would stay as text. */
export function startOutsideCodes(raw: string, chars: number): string {
  return startOf(raw, codeAround(raw, chars)?.from ?? chars);
}

/** Like `endOf`, but it starts after an escape code rather than inside it. */
export function endOutsideCodes(raw: string, chars: number): string {
  const cut = raw.length - chars;
  return endOf(raw, raw.length - (codeAround(raw, cut)?.to ?? cut));
}

let anyCode: RegExp | undefined;

function codeAround(raw: string, cut: number): { from: number; to: number } | undefined {
  anyCode ??= new RegExp([COLOUR_CODES, APPLICATION_COMMAND, ansiRegex()].map(({ source }) => source).join('|'), 'g');
  const start = Math.max(0, cut - CODE_CHARS);
  for (const { 0: code, index } of raw.slice(start, cut + CODE_CHARS).matchAll(anyCode)) {
    const [from, to] = [start + index, start + index + code.length];
    if (to > cut) return from < cut ? { from, to } : undefined;
  }
  return undefined;
}

/** Finds what `displayed` could remove. */
export const NOT_DISPLAYED = /[\r\x1b\0\x9b]|\^\[\[/;

/** A line, without its LF, less its escape codes, redraws and runs of NULs. Adds what it removes to `removed`. */
export function displayed(line: string, removed: Removed): string {
  const firstReturn = line.indexOf('\r');
  if (firstReturn < 0 || firstReturn === line.length - 1) return withoutNuls(withoutCodes(line), removed);
  return withoutRedraws(line, removed);
}

export function asDisplayed(line: string): string {
  return displayed(line, { redraws: 0, nuls: 0 });
}

function withoutNuls(text: string, removed: Removed): string {
  if (!text.includes('\0')) return text;
  const rest = text.replace(NUL_RUN, '');
  removed.nuls += text.length - rest.length;
  return rest;
}

/**
 * A carriage return may also be a stray character, an old line end, or another stream's meter in the middle of data. So
 * the text before it stays, with it, unless it is known to be a state that the next one replaces.
 */
function withoutRedraws(line: string, removed: Removed): string {
  const kept: string[] = [];
  // Whether `held` stays depends on the state after it.
  let [earlier, held] = ['', ''];
  let [isErased, isCounting] = [false, false];
  for (const raw of line.split('\r')) {
    const state = withoutNuls(withoutCodes(raw), removed);
    const hasCodes = state.length < raw.length;
    isErased ||= hasCodes && ERASES.test(raw);
    if (state.length <= ROW_CHARS && state.trim() === '') {
      // Some programs erase with blanks. Too few to cover the text are a blank line of a log with CR line ends.
      isErased ||= state !== '' && (state.length >= held.trimEnd().length || METER.test(held));
      continue;
    }
    if (held !== '') {
      const next = state.slice(0, ROW_CHARS);
      // Meters draw thousands of states that are alike, and only the first needs judging.
      const isAlike = differsInDigits(held, next);
      const goes: boolean =
        held.length <= ROW_CHARS &&
        ((isAlike && isCounting) || isReplaced(held.trim(), next.trim(), earlier.trim(), isErased));
      isCounting = goes && isAlike && held !== next && !isErased;
      if (goes) removed.redraws += 1;
      else kept.push(held);
    }
    [earlier, held] = [held.length <= ROW_CHARS ? held : '', state];
    isErased = hasCodes && ERASED_ITSELF.test(raw.slice(-32));
  }
  return [...kept, held].join('\r');
}

/** Whether a state says nothing that its reader needs once `next` is there. A failure matters even if it is erased. */
function isReplaced(state: string, next: string, earlier: string, isErased: boolean): boolean {
  if (state === next) return true;
  if (ANY_LABEL.test(state)) return isErased && METER.test(state) && isCoveredBy(state, next);
  if (isErased || (LEADING_METER.test(state) && LEADING_METER.test(next))) return true;
  const isMeter = METER.test(state);
  if (DATA.test(state) || (!isMeter && state.includes('\t'))) return false;
  const stem = state.replace(/[ .…|/\\\-\u2800-\u28ff]{1,8}$/, '').replace(/^[|/\\\-\u2800-\u28ff]\s?/, '');
  // Rows of data hold one another by chance, so it takes words to be a status.
  const hasWords = /\p{L}{3}/u.test(stem);
  if (stem === '' || (hasWords && next.slice(0, stem.length + 8).includes(stem))) return true;
  const endsMeter = (): boolean => METER.test(earlier) && isCoveredBy(state, earlier);
  return isMeter && (isCoveredBy(state, next) || endsMeter()) && alarmIn(state) < 0;
}

/** Whether `other` covers `state`, and has each of its words. */
function isCoveredBy(state: string, other: string): boolean {
  if (state.length > other.length + SHORTER_CHARS) return false;
  const words = new Set(other.match(WORD));
  return (state.match(WORD) ?? []).every((word) => words.has(word) || UNIT.test(word));
}

function differsInDigits(state: string, other: string): boolean {
  if (state.length !== other.length) return false;
  const isDigit = (unit: number): boolean => unit >= 0x30 && unit <= 0x39;
  for (let at = 0; at < state.length; at += 1) {
    const [own, others] = [state.charCodeAt(at), other.charCodeAt(at)];
    if (own !== others && !(isDigit(own) && isDigit(others))) return false;
  }
  return true;
}
