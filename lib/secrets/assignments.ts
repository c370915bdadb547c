import { isExpression, isHarmless, isId, isMessage, wordsOf } from './harmless.ts';
import { MASK } from './masks.ts';
import { anyOf, COLOUR, PAGING_TOKEN, type RuleGroup, type Secret } from './rule.ts';
import { bareValue, JUDGED_CHARS, QUOTE, quotedValue } from './values.ts';

/** The words that a secret's name ends in. */
const ENDINGS = ['password', 'passwd', 'passphrase', 'pwd', 'secret', 'token', 'auth'];
/** `pass` and `pwd` mean a password after one of these, as in `db_pass`. */
const PASS_OWNERS = 'db sql smtp mail redis admin root user auth store key ssh ftp proxy'.split(' ');
/** An ending, then a sign or a quote. `pass` and `key` need more of a name before them, and only a flag needs no sign. */
const KEYWORD = new RegExp(
  String.raw`(?:${anyOf(ENDINGS)}|pass(?<=[\w.\]-]pass)|key(?<=[\w.\]-]key)(?:_base|[_-]?data)?)` +
    String.raw`(?=["'\\\]:=>\x1b^]|[ \t]+[:=\x1b^]| (?<=-[\w.[\]-]{0,100} ))`,
  'gi',
);
const GAP = String.raw`(?:[ \t]|${COLOUR}){0,200}`;
/** From the end of a name to the start of a value: a closing quote, the sign, an opening quote. */
const LINK = new RegExp(
  String.raw`(?:${COLOUR}){0,4}(${QUOTE})?\]?(${GAP}(?::=|=>|:(?!:)|=(?![=~]))${GAP}| +|>)(${QUOTE})?`,
  'y',
);
const COLOURS = new RegExp(COLOUR, 'g');
const MASKS = new RegExp(MASK, 'g');

/** A colour code or an escape may end in a letter too. */
const NOT_CODE = String.raw`(?<!${COLOUR}|\\[nrt])`;
/**
 * Looks back from the end of a name for the name, and before it for a word and a space, or else for punctuation.
 * A mask counts as a word, so that a second screening reads the name as the first did.
 */
const NAME = new RegExp(
  String.raw`(?<=(?:([A-Za-z]${NOT_CODE} |${MASK} )|([<?&;/]))?((?:[\w.-]${NOT_CODE}|${MASK}){0,100}))`,
  'y',
);

const IN_ERRORS = /rrors[\\"' :=>]{1,12}\{[^{}]*$/;

/** What a name says of its value. The first that matches decides. */
const NAMES = [
  ['harmless', new RegExp(`${PAGING_TOKEN}$`, 'i')],
  ['harmless', /(?:idempotency|request|client|creation|change|lock|cancel(?:lation)?|public[_-]?key)[_-]?token$/i],
  ['harmless', /(?:public|publishable|cache|gpg|primary|foreign|partition|sort|idempotency|object|s3)[_-]?key$/i],
  ['harmless', /(?:project|issue|ticket|routing|artifact|restore)[_-]?key$/i],
  ['password', /pass(?:word|wd|phrase)$/i],
  ['password', new RegExp(`${anyOf(PASS_OWNERS)}[_.-]?(?:pass|pwd)$`, 'i')],
  ['password', /^[Pp]wd$/],
  ['credential', /(?:api|access|secret|private|signing|encryption|master|account|auth|app)[_.-]?key(?:_base)?$/i],
  ['credential', /subscription[_.-]?key(?:_base)?$|(?:client|private)[_-]?key[_-]?data$/i],
  ['credential', /(?:api|access|auth|refresh|session|security|bearer|private|bot)[_.-]?token$/i],
  ['credential', /(?:client|app|api|jwt|webhook|signing|session|consumer)[_.-]?secret$/i],
  ['credential', /(?:^|_)(?:TOKEN|SECRET)$|^_auth$/],
  ['ambiguous', /(?:token|secret)$|^auth$/i],
  ['ambiguous', /^[A-Z][A-Z\d_]*_(?:KEY|PASS|PWD|AUTH)$/],
] as const;

/** After one of these, `password` names an action, a question or a message: `resetPassword`, `hasPassword`. */
const ACTION_WORDS = new Set(
  `forgot forgotten reset change update show hide toggle enter invalid incorrect wrong missing require has is use hash
  check verify validate generate`.split(/\s+/),
);

const MIN_CHARS = { password: 4, credential: 8, ambiguous: 10 };
/** Only a long value is worth masking where the name may just be a word of a sentence. */
const MIN_CHARS_IN_PROSE = 20;

interface Assignment {
  readonly kind: keyof typeof MIN_CHARS;
  readonly name: string;
  readonly sign: string;
  readonly value: string;
  readonly isQuoted: boolean;
  /** Whether the name may just be a word of a sentence. */
  readonly isProse: boolean;
  /** Whether it is a member of an object called `errors`. */
  readonly isInErrors: boolean;
  /** The punctuation just before the name, and the text just after the value. */
  readonly before: string;
  readonly after: string;
}

/** A value given to a secret's name: in a shell or env file, YAML, JSON, XML, source code, a query or a flag. */
export function assignmentRules(): RuleGroup {
  // `pass` alone fills test logs, so its keywords include the character before it.
  const passes = [...PASS_OWNERS, '_', '.', '-'].map((before) => `${before.at(-1)}pas`);
  return {
    keywords: [...ENDINGS, ...passes, 'key'],
    search: new RegExp(KEYWORD),
    rules: () => [{ pattern: KEYWORD, locate }],
  };
}

function locate({ input: text, index, 0: keyword }: RegExpExecArray): Secret | undefined {
  const nameEnd = index + keyword.length;
  LINK.lastIndex = nameEnd;
  const link = LINK.exec(text);
  if (!link) return undefined;
  const [, closing = '', colouredSign = '', opening = ''] = link;
  const sign = colouredSign.length > 3 ? colouredSign.replace(COLOURS, '') : colouredSign;
  NAME.lastIndex = nameEnd;
  const [, wordBefore, before = '', maskedName = ''] = NAME.exec(text) ?? [];
  const name = maskedName.replace(MASKS, 'x');
  if (sign.trim() === '' && (closing || !name.startsWith('-'))) return undefined;
  if (sign === '>' && (closing || before !== '<')) return undefined;
  const kind = NAMES.find(([, pattern]) => pattern.test(name))?.[0] ?? 'harmless';
  if (kind === 'harmless') return undefined;

  const start = nameEnd + link[0].length;
  // A quote with fewer escapes than the name's belongs to the JSON around both.
  const isJsonMember = closing.endsWith('"') && sign.trim() === ':' && (!opening || opening === closing);
  if (isJsonMember && !opening) return kind === 'password' ? numberAt(text, start, closing) : undefined;
  const read = (maxChars: number): Secret | undefined => {
    if (opening) return quotedValue(text, start, opening, isJsonMember);
    const bare = bareValue(text, start, maxChars);
    if (sign !== '>') return bare;
    const tag = text.slice(start, bare.end).indexOf('</');
    return tag < 0 ? undefined : { start, end: start + tag };
  };

  const end = read(JUDGED_CHARS)?.end ?? start;
  const value = text.slice(start, Math.min(end, start + JUDGED_CHARS));
  const isProse = wordBefore !== undefined && sign.startsWith(':') && /^[A-Za-z]+$/.test(name);
  const after = text.slice(end, end + 2);
  const isInErrors = kind === 'password' && IN_ERRORS.test(text.slice(Math.max(0, index - JUDGED_CHARS), index));
  const assignment = { kind, name, sign, value, isQuoted: opening !== '', isProse, isInErrors, before, after };
  return isSecret(assignment) ? read(text.length) : undefined;
}

/** The mask of a JSON number is a string, in the quotes that its key has. */
function numberAt(text: string, start: number, quote: string): Secret | undefined {
  const digits = /^\d{4,}(?![\w.])/.exec(text.slice(start, start + JUDGED_CHARS))?.[0];
  return digits ? { start, end: start + digits.length, quote } : undefined;
}

/** The checks that take longest come last. */
function isSecret(assignment: Assignment): boolean {
  const { kind, value, isQuoted } = assignment;
  if (value.length < MIN_CHARS[kind] || !looksSecretEnough(assignment)) return false;
  if (!isQuoted && isCode(assignment)) return false;
  return !isHarmless(value) && !repeatsName(assignment) && !isAboutPassword(assignment);
}

/** Masking `POSTGRES_PASSWORD=postgres` or `apiKey: OPENAI_API_KEY` would hide nothing that the name does not show. */
function repeatsName({ name, value }: Assignment): boolean {
  if (name.endsWith(value)) return true;
  if (!/^[A-Za-z_]+$/.test(value)) return false;
  if (name.toLowerCase().includes(value.toLowerCase())) return true;
  const words = wordsOf(name);
  return words.length > 1 && value.endsWith(`_${words.join('_').toUpperCase()}`);
}

/** A label, a message or a constant, as in a file of translations or the reply to a form. */
function isAboutPassword(assignment: Assignment): boolean {
  const { kind, name, value, isInErrors } = assignment;
  if (kind !== 'password') return false;
  if (/^pwd$/i.test(name) && /^\/[\w.-]+\//.test(value)) return true;
  // Words, or a count or a code. A mix of letters and digits may be what a user typed.
  const isPlain = /^(?:\D+|\d+)$/.test(value);
  if (isPlain && (isInErrors || ACTION_WORDS.has(wordsOf(name).at(-2) ?? ''))) return true;
  // A passphrase may well be a sentence.
  return !/phrase$/i.test(name) && !isVariable(assignment) && isMessage(value);
}

/** The less a name and its sign say, the more the value must look like a secret. */
function looksSecretEnough(assignment: Assignment): boolean {
  const { kind, sign, value, isQuoted, isProse, before } = assignment;
  if (kind === 'password' && before !== '/' && /^[A-Za-z][^:]*\d/.test(value)) return true;
  // YAML and messages have a space after the colon; without one, this may be a place such as `src/password:12`.
  if (kind === 'ambiguous' || (sign === ':' && !isQuoted)) {
    const isTooShort = !isQuoted && (isProse || sign === ':') && value.length < MIN_CHARS_IN_PROSE;
    return !isTooShort && /^[\w+/=.~\\-]+$/.test(value) && /[a-z]/i.test(value) && !isId(value);
  }
  return isQuoted || !/^[A-Za-z_]+$/.test(value) || (!isProse && isLiteralWord(assignment));
}

function isCode(assignment: Assignment): boolean {
  // In an env file, any character may be part of a password.
  return isVariable(assignment) ? /[([]$/.test(assignment.value) : isExpression(assignment.value) || isType(assignment);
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
  if (sign === '>' || isVariable(assignment) || (sign === '=' && /[?&;]/.test(before))) return true;
  if (sign.startsWith(' ') || /_|(?:Str|String|Bytes|Type|Field|Token|Key)$/.test(value)) return false;
  // A log or a connection string may go on after a space; after `password: word` that is a sentence.
  return /^(?:\r?$|\\[nr]|")/.test(after) || (sign === '=' && /^\s/.test(after));
}
