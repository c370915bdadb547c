// Judges a value by what its key means: a field of JSON, YAML or XML, or a cell of a table.
import { GRADE } from './grade.ts';
import type { KeyMeaning } from './keys.ts';
import { ALARM, hitsOf, JUDGED_CHARS } from './prefilter.ts';
import { ANY_LABEL, FAILED_STATUS, HARMLESS_STATUS, NEGATION, TROUBLE, TROUBLED_STATUS } from './vocabulary.ts';

const NOTHING = /^(?:|null|false|0(?:\.0+)?|<?(?:none|nil)>?|ok|no|success|n\/a|-|no[-_ ]?errors?|\[\]|\{\})$/i;
const LONGEST_STATE = 48;

/** What stands for a container that has members. */
export const FILLED = { object: '{…}', array: '[…]' } as const;

/** Where a value stands. `inError` is set under a key such as `errors`. */
export interface Setting {
  readonly meaning: KeyMeaning;
  readonly inError: boolean;
}

/** `value` has no quotes. */
export function gradeOfValue(value: string, { meaning, inError }: Setting): number {
  if (meaning === 'success') return /^false$/i.test(value) ? GRADE.label : 0;
  if (NOTHING.test(value)) return 0;
  if (value === FILLED.object || value === FILLED.array)
    return value === FILLED.object && meaning === 'error' ? GRADE.tally : 0;
  if (/^(?:NaN|-?Infinity)$/.test(value)) return GRADE.tally;
  if (/^true$/i.test(value)) return meaning === 'error' ? GRADE.label : 0;
  if (/^-?[\d.]{1,20}$/.test(value)) return gradeOfNumber(Number(value), meaning);
  if (meaning === 'name' || meaning === 'id' || meaning === 'place' || meaning === 'setting') return 0;
  if (meaning === 'error' || (inError && meaning === 'message')) return GRADE.label;

  const isState = meaning === 'status' || meaning === 'level' || meaning === 'severity';
  if (value.length <= LONGEST_STATE && (isState || /^[\w:-]+$/.test(value))) return gradeOfState(value, isState);
  if (value.length <= JUDGED_CHARS && (hitsOf(value) & ALARM) === 0) return 0;
  if (!isState && meaning !== 'message') return value.includes(' ') && ANY_LABEL.test(value) ? GRADE.trouble : 0;
  if (ANY_LABEL.test(value)) return GRADE.label;
  return TROUBLE.test(value) && TROUBLE.test(value.replace(NEGATION, ' ')) ? GRADE.trouble : 0;
}

function gradeOfState(text: string, isState: boolean): number {
  if (HARMLESS_STATUS.test(text)) return 0;
  if (FAILED_STATUS.test(text)) return isState ? GRADE.label : GRADE.trouble;
  return isState && TROUBLED_STATUS.test(text) ? GRADE.trouble : 0;
}

function gradeOfNumber(value: number, meaning: KeyMeaning): number {
  if (meaning === 'exit') return GRADE.label;
  if (meaning === 'error') return GRADE.tally;
  if (meaning === 'status' && value >= 400 && value < 600) return value >= 500 ? GRADE.label : GRADE.tally;
  // An error to ESLint, and critical to syslog.
  if (meaning === 'severity') return value === 2 ? GRADE.label : 0;
  // The levels of pino and bunyan.
  if (meaning === 'level' && (value === 50 || value === 60)) return GRADE.label;
  return meaning === 'level' && value === 40 ? GRADE.trouble : 0;
}
