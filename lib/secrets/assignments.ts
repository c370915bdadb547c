import { isExpression, isStandIn, isWords } from './judge.ts';
import { COLOUR, MASK, type Rule, type Secret } from './rule.ts';
import { bareValue, JUDGED_CHARS, quotedValue } from './values.ts';

const KEYWORD = /(?:pass(?:word|wd|phrase)?|pwd|secret|token|key(?:_base)?|auth)(?=["'\\\]:=> \t\x1b^])/gi;
const GAP = String.raw`(?:[ \t]|${COLOUR})*`;
/** A double quote may be escaped by up to three layers of JSON. */
const QUOTE = String.raw`(?:\\{7}|\\{3}|\\)?"|'`;
/** From the end of a name to the start of its value. */
const LINK = new RegExp(
  String.raw`(?:${COLOUR})*(?<closing>${QUOTE})?\]?(?<sign>${GAP}(?::=|=>|:(?!:)|=(?![=~]))${GAP}| +|>)(?<opening>${QUOTE})?`,
  'y',
);

/** What can stand right before a name and end in a letter. */
const NOT_NAME = new RegExp(String.raw`${COLOUR}|\\[nrt]`, 'g');

/** What a name says of its value. The first that matches decides. */
const NAMES = [
  [
    'harmless',
    /(?:page|next|continuation|pagination|sync|cursor|idempotency|request|client|cancel(?:lation)?)[_-]?token$/i,
  ],
  [
    'harmless',
    /(?:public|publishable|cache|gpg|primary|foreign|partition|sort|idempotency|object|s3|project)[_-]?key$/i,
  ],
  [
    'password',
    /pass(?:word|wd|phrase)$|(?:db|sql|smtp|mail|redis|admin|root|user|auth|store|key|ssh|ftp|proxy)[_.-]?(?:pass|pwd)$/i,
  ],
  ['password', /^[Pp]wd$/],
  [
    'credential',
    /(?:api|access|secret|private|signing|encryption|master|account|auth|app|subscription)[_.-]?key(?:_base)?$/i,
  ],
  [
    'credential',
    /(?:api|access|auth|refresh|session|security|bearer|private|bot)[_.-]?token$|(?:client|app|api|jwt|webhook|signing|session|consumer)[_.-]?secret$/i,
  ],
  ['credential', /(?:^|_)(?:TOKEN|SECRET)$|^_auth$/],
  ['doubtful', /(?:token|secret)$|^auth$/i],
  ['doubtful', /^[A-Z][A-Z\d_]*_(?:KEY|PASS|PWD|AUTH)$/],
] as const;

const LEAST_CHARS = { password: 4, credential: 8, doubtful: 12 };
/** Only a long value is worth masking where the name may just be a word of a sentence. */
const LEAST_CHARS_IN_PROSE = 20;

interface Assignment {
  readonly kind: keyof typeof LEAST_CHARS;
  readonly name: string;
  readonly sign: string;
  readonly value: string;
  readonly isQuoted: boolean;
  /** The text just before the name, and just after the value. */
  readonly before: string;
  readonly after: string;
}

/** A value given to a telling name: in a shell or env file, YAML, JSON, XML, source code, a query or a flag. */
export function assignmentRule(): Rule {
  return {
    cues: ['assw', 'ssph', 'ass=', 'ass:', 'ass"', 'ass\\', 'pwd', 'cret', 'oken', 'key', 'uth=', 'uth"'],
    pattern: KEYWORD,
    locate,
  };
}

function locate({ input: text, index, 0: keyword }: RegExpExecArray): Secret | undefined {
  const nameEnd = index + keyword.length;
  LINK.lastIndex = nameEnd;
  const link = LINK.exec(text);
  if (!link?.groups) return undefined;
  const { closing = '', opening = '' } = link.groups;
  const sign = (link.groups.sign ?? '').replace(NOT_NAME, '');
  const { name, before } = nameEndingAt(text, nameEnd);
  if (sign.trim() === '' && (closing || !name.startsWith('-'))) return undefined;
  if (sign === '>' && (closing || !before.endsWith('<'))) return undefined;
  const kind = NAMES.find(([, pattern]) => pattern.test(name))?.[0] ?? 'harmless';
  if (kind === 'harmless') return undefined;

  const start = nameEnd + link[0].length;
  const isJsonMember = closing.endsWith('"') && sign.trim() === ':';
  if (isJsonMember && !opening) return kind === 'password' ? numberAt(text, start, closing) : undefined;
  const read = (mostChars: number): Secret | undefined => {
    if (opening) return quotedValue(text, start, opening, isJsonMember);
    const bare = bareValue(text, start, mostChars);
    if (sign !== '>') return bare;
    const tag = text.slice(start, bare.end).indexOf('</');
    return tag < 0 ? undefined : { start, end: start + tag };
  };

  const end = read(JUDGED_CHARS)?.end ?? start;
  const value = text.slice(start, Math.min(end, start + JUDGED_CHARS));
  const assignment = { kind, name, sign, value, isQuoted: opening !== '', before, after: text.slice(end, end + 2) };
  return isSecret(assignment) ? read(text.length) : undefined;
}

function nameEndingAt(text: string, end: number): { name: string; before: string } {
  // A mask stands for a word, so that a second screening reads the name as the first did.
  const lead = text
    .slice(Math.max(0, end - 100), end)
    .replace(NOT_NAME, '\n')
    .replaceAll(MASK, 'x');
  const start = lead.search(/(?<![\w.-])[\w.-]*$/);
  return { name: lead.slice(start), before: lead.slice(0, start) };
}

/** The mask of a JSON number is a string, in the quotes that its key has. */
function numberAt(text: string, start: number, quote: string): Secret | undefined {
  const digits = /^\d{4,}(?![\w.])/.exec(text.slice(start, start + JUDGED_CHARS))?.[0];
  return digits ? { start, end: start + digits.length, quote } : undefined;
}

function isSecret(assignment: Assignment): boolean {
  const { kind, name, sign, value, isQuoted, before } = assignment;
  if (value.length < LEAST_CHARS[kind] || isStandIn(value)) return false;
  // Masking `POSTGRES_PASSWORD=postgres` would hide nothing that the name does not show.
  if (name.toLowerCase().includes(value.toLowerCase())) return false;
  // In an env file, any character may be part of a password.
  const isCode = isVariable(assignment) ? /[([]$/.test(value) : isExpression(value) || isType(assignment);
  if (!isQuoted && isCode) return false;
  const isProse = /[A-Za-z] $/.test(before) && sign.startsWith(':') && /^[A-Za-z]+$/.test(name);
  // YAML and messages have a space after the colon; without one, this may be a place such as `src/password:12`.
  if (kind === 'doubtful' || (sign === ':' && !isQuoted)) {
    const least = isProse || sign === ':' ? LEAST_CHARS_IN_PROSE : 0;
    return (
      value.length >= (isQuoted ? 0 : least) && /^[\w+/=.~\\-]+$/.test(value) && /[a-z]/i.test(value) && !isWords(value)
    );
  }
  if (isQuoted) return true;
  return /^[A-Za-z_]+$/.test(value) ? !isProse && isLiteralWord(assignment) : true;
}

/** As in `(key: Uint8Array, …)`. */
const isType = ({ value, after }: Assignment): boolean =>
  /^_?(?:[A-Z][a-z]*\d*)+[A-Z][a-z]{2,}$/.test(value) && /^(?:[,;)]| [|=])/.test(after);

const isVariable = ({ name, sign }: Assignment): boolean => sign === '=' && name === name.toUpperCase();

/** Tells `PASSWORD=sesame` and `password: sesame` from `connect(password=given)` and `password = db_password`. */
function isLiteralWord(assignment: Assignment): boolean {
  const { name, sign, value, before, after } = assignment;
  // Help writes `--password PASSWORD` and `--password  Prompt for it`.
  if (name.startsWith('-')) return /[a-z]/.test(value) && (sign === '=' || (sign === ' ' && !/^ [a-z]/.test(after)));
  if (sign === '>' || isVariable(assignment) || (sign === '=' && /[?&;]$/.test(before))) return true;
  return /^[a-z]+$/.test(value) && !sign.startsWith(' ') && /^(?:\r?$|\\[nr]|")/.test(after);
}
