import {
  ANY_LABEL,
  FAILED_STATUS,
  HARMLESS_STATUS,
  NEGATION,
  TROUBLE,
  TROUBLED_STATUS,
} from '../signals/vocabulary.ts';
import type { KeyMeaning } from './keys.ts';
import { GRADE } from './weights.ts';

const NOTHING = /^(?:null|false|0(?:\.0+)?|"(?:|0|none|null|nil|<nil>|ok|no|false|success|n\/a|-|no[-_ ]?errors?)")$/i;

const LABELS = new RegExp(ANY_LABEL, 'g');
const TROUBLES = new RegExp(TROUBLE, 'gi');
const LONGEST_STATE = 48;

/** Grades a scalar as written. `inError` is set under a key such as `errors`. */
export function gradeOf(token: string, meaning: KeyMeaning, inError: boolean): number {
  if (meaning === 'success') return /^"?false"?$/i.test(token) ? GRADE.failure : GRADE.none;
  if (NOTHING.test(token)) return GRADE.none;
  if (token === 'NaN' || token.endsWith('Infinity')) return GRADE.tally;
  if (token === 'true') return meaning === 'error' ? GRADE.failure : GRADE.none;
  if (/^"?-?[\d.]{1,20}"?$/.test(token)) return gradeOfNumber(Number(token.replaceAll('"', '')), meaning);
  if (token[0] !== '"' || meaning === 'name' || meaning === 'id' || meaning === 'place') return GRADE.none;
  if (meaning === 'error' || (inError && meaning === 'message')) return GRADE.failure;

  const text = token.slice(1, -1);
  const isState = meaning === 'status' || meaning === 'level' || meaning === 'severity';
  const isWord = text.length <= LONGEST_STATE && /^[\w:-]+$/.test(text);
  if (isWord || (isState && text.length <= LONGEST_STATE)) return gradeOfState(text, isState);
  if (!isState && meaning !== 'message') return text.includes(' ') && hasLabel(text) ? GRADE.trouble : GRADE.none;
  if (hasLabel(text)) return GRADE.failure;
  return TROUBLE.test(text) && TROUBLE.test(text.replace(NEGATION, ' ')) ? GRADE.trouble : GRADE.none;
}

function gradeOfState(text: string, isState: boolean): number {
  if (HARMLESS_STATUS.test(text)) return GRADE.none;
  if (FAILED_STATUS.test(text)) return isState ? GRADE.failure : GRADE.trouble;
  return isState && TROUBLED_STATUS.test(text) ? GRADE.trouble : GRADE.none;
}

function gradeOfNumber(value: number, meaning: KeyMeaning): number {
  if (meaning === 'exit') return GRADE.failure;
  if (meaning === 'error') return GRADE.tally;
  if (meaning === 'status' && value >= 400 && value < 600) return value >= 500 ? GRADE.failure : GRADE.tally;
  // An error to ESLint, and critical to syslog.
  if (meaning === 'severity') return value === 2 ? GRADE.failure : GRADE.none;
  // The levels of pino and bunyan.
  if (meaning === 'level' && (value === 50 || value === 60)) return GRADE.failure;
  return meaning === 'level' && value === 40 ? GRADE.trouble : GRADE.none;
}

function hasLabel(text: string): boolean {
  return firstLabelIn(text) >= 0;
}

export function firstLabelIn(text: string): number {
  return text.search(ANY_LABEL);
}

/** Where a long string tells of failures: at its labels or, in a message that has none, at its words of trouble. */
export function* failurePlacesIn(text: string, isMessage: boolean): Generator<number> {
  for (const match of text.matchAll(isMessage && !hasLabel(text) ? TROUBLES : LABELS)) yield match.index;
}
