import { isExpression, isHarmless, isId, isMessage, isStandIn, isWords, wordsOf } from './harmless.ts';
import { MASK } from './masks.ts';
import { type Meaning, meaningOf, PASS_OWNERS } from './names.ts';
import { anyOf, COLOUR, type RuleGroup, type Secret } from './rule.ts';
import { bareValue, JUDGED_CHARS, listedValues, QUOTE, quotedValue, spacedValue } from './values.ts';

/** The words that tell of a secret. */
const TELLING = ['password', 'passwd', 'passphrase', 'pwd', 'secret', 'token'];
/** From a telling word to the end of its name. `pass` and `key` need more of a name before them. */
const NAME_END =
  String.raw`(?:(?:${anyOf(TELLING)}|pass(?<=[\w.\]-]pass)|key(?<=[\w.\]-]key|(?:api|access|secret)[ /]key))` +
  String.raw`(?:s\b|(?![es][ds]?\b|i[nz])[\w.-]{1,40})?|auth)`;
/** These set a variable with no sign, as a Dockerfile's `ENV NAME value` does. */
const SETTERS = '(?:ENV|setenv|setx) ';
const SETTER = new RegExp(String.raw`\b${SETTERS}$`);
/** A sign or a quote. Only a flag and a setter need neither. */
const SIGN = String.raw`["'\\\]:=>\x1b^]|[ \t]+[:=\x1b^]| (?<=(?:-|${SETTERS})[\w.[\]-]{0,100} )`;
const KEYWORD = new RegExp(`${NAME_END}(?=${SIGN})`, 'gi');
/** It also finds a name that ends a cell or a line, whose value is elsewhere. */
const SEARCH = new RegExp(String.raw`${NAME_END}(?=${SIGN}|[,;|<*})\x60\t\r\n]| [ #}|│┃\t\r\n]|$)`, 'gi');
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

/** What stands before a name that starts a line of an env file or of YAML. */
const STARTS_LINE = /(?:^|\\n|^ {0,6}\d{1,7}[\t→]|\dZ |^[\w./-]{1,80}:(?:\d{1,7}:)?)[ \t+-]{0,40}(?:export )?$/;

/** Words that make an expression of the words around them. */
const OPERATOR = /\b(?:await|new|yield|or|and|if|as|not|in|lambda|typeof)\b/;

/** After one of these, `password` names an action, a question or a message: `resetPassword`, `hasPassword`. */
const ACTION_WORDS = new Set(
  `forgot forgotten reset change update show hide toggle enter invalid incorrect wrong missing require has is use hash
  check verify validate generate`.split(/\s+/),
);

const MIN_CHARS = { password: 4, credential: 8, ambiguous: 10 };
/** Only a long value is worth masking where the name may just be a word of a sentence. */
const MIN_CHARS_IN_PROSE = 20;

interface Assignment extends Meaning {
  readonly name: string;
  readonly sign: string;
  readonly value: string;
  readonly isQuoted: boolean;
  /** Whether the name may just be a word of a sentence. */
  readonly isProse: boolean;
  /** Whether it is written `name = value`, from the very start of a line. */
  readonly isInMargin: boolean;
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
    keywords: [...TELLING, 'auth', ...passes, 'key'],
    search: SEARCH,
    findsNames: true,
    rules: () => [{ pattern: KEYWORD, locate }],
  };
}

function locate({ input: text, index, 0: keyword }: RegExpExecArray): Secret | Secret[] | undefined {
  const nameEnd = index + keyword.length;
  LINK.lastIndex = nameEnd;
  const link = LINK.exec(text);
  if (!link) return undefined;
  const [, closing = '', colouredSign = '', opening = ''] = link;
  const sign = colouredSign.length > 3 ? colouredSign.replace(COLOURS, '') : colouredSign;
  NAME.lastIndex = nameEnd;
  const [, wordBefore, before = '', maskedName = ''] = NAME.exec(text) ?? [];
  const name = maskedName.replace(MASKS, 'x');
  const nameStart = nameEnd - maskedName.length;
  const lead = text.slice(Math.max(0, nameStart - JUDGED_CHARS), nameStart);
  if (sign.trim() === '' && (closing || !(name.startsWith('-') || (/^[A-Z\d_]+$/.test(name) && SETTER.test(lead)))))
    return undefined;
  if (sign === '>' && (closing || before !== '<')) return undefined;
  const meaning = meaningOf(name);
  if (!meaning) return undefined;
  const { kind } = meaning;

  const start = nameEnd + link[0].length;
  if (meaning.isPlural && !opening && text[start] === '[')
    return listedValues(text, start).filter((item) => isSecretOf(name, text.slice(item.start, item.end)));
  // A quote with fewer escapes than the name's belongs to the JSON around both.
  const isJsonMember = closing.endsWith('"') && sign.trim() === ':' && (!opening || opening === closing);
  if (isJsonMember && !opening)
    return kind === 'password' && !meaning.isVague ? numberAt(text, start, closing) : undefined;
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
  const isInMargin = sign === ' = ' && !/(?: |(?<!\d)\t)$/.test(lead) && STARTS_LINE.test(lead);
  const isQuoted = opening !== '';
  const assignment = { name, value, sign, isQuoted, isProse, isInMargin, isInErrors, before, after, ...meaning };
  const isOneWordSecret = isSecret(assignment);
  if (kind === 'password' && !opening && !closing && /^(?:=|: +| = )$/.test(sign)) {
    const spaced = spacedValue(text, start);
    const isLonger = spaced && (isVariable(assignment) || text.slice(start, spaced.end).includes(' '));
    if (isLonger && STARTS_LINE.test(lead)) {
      if (isSpacedSecret({ ...assignment, value: text.slice(start, spaced.end) }, isOneWordSecret)) return spaced;
    }
  }
  return isOneWordSecret ? read(text.length) : undefined;
}

/** Judges a value that is known to be data, and to belong to `name`: a cell of a table, or a field of a pair. */
export function isSecretOf(name: string, text: string): boolean {
  const meaning = meaningOf(name);
  if (!meaning) return false;
  return isSecret({
    name,
    value: text.slice(0, JUDGED_CHARS),
    sign: ': ',
    isQuoted: true,
    isProse: false,
    isInMargin: false,
    isInErrors: false,
    before: '',
    after: '',
    ...meaning,
  });
}

/** Outside an env file, several words may be a sentence or source code. */
function isSpacedSecret(assignment: Assignment, isFirstWordSecret: boolean): boolean {
  const { value } = assignment;
  if (isStandIn(value.split(' ', 1)[0] ?? '') || value.includes('[masked')) return false;
  if (isFirstWordSecret && assignment.sign !== ' = ') return true;
  const isData = isVariable(assignment) || (/^[A-Za-z\d]+(?: [A-Za-z\d!]+)+$/.test(value) && !OPERATOR.test(value));
  return isData && isSecret({ ...assignment, isQuoted: value.includes(' ') });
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
  if (assignment.isVague && !looksRandom(assignment)) return false;
  return !isHarmlessFor(assignment) && !repeatsName(assignment) && !isAboutPassword(assignment);
}

/** What a value must look like where its name goes on with unknown words, as `TOKEN_BILLING` does. */
function looksRandom(assignment: Assignment): boolean {
  const { kind, name, isPlural } = assignment;
  const [value = ''] = isPlural ? assignment.value.split(/[,; ]/, 1) : [assignment.value];
  if (kind !== 'password')
    return value.length >= (/\d/.test(value) ? 12 : 20) && /^[\w+/=.~\\-]+$/.test(value) && !isId(value);
  // In the environment, the rest of the name says whose password it is.
  if (name === name.toUpperCase() && /_PASS/.test(name) && !/^[\dA-Z_]+$/.test(value)) return value.length >= 6;
  return !value.includes(' ') && /[a-z]/i.test(value) && (/[a-z][^a-z\d]?\d/i.test(value) || !isWords(value));
}

/** The environment holds no labels and no messages, so `DB_PASSWORD=my-secret-pw` is what it says. */
function isHarmlessFor({ kind, name, sign, value, isVague }: Assignment): boolean {
  const isOfEnvironment = kind === 'password' && !isVague && /^[A-Z\d_]+$/.test(name) && /^(?:=|: )$/.test(sign);
  const isPhrase = /^[a-z\d]+(?:[_-][a-z\d]+){2}|^[a-z]+-[a-z]+$/.test(value) || (sign === '=' && value.includes(' '));
  return isOfEnvironment && isPhrase && !/^scram-|^not /.test(value) ? isStandIn(value) : isHarmless(value);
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
  const { kind, name, head, value, isInErrors } = assignment;
  if (kind !== 'password') return false;
  if (/^pwd$/i.test(name) && /^\/[\w.-]+\//.test(value)) return true;
  // Words, or a count or a code. A mix of letters and digits may be what a user typed.
  const isPlain = /^(?:\D+|\d+)$/.test(value);
  if (isPlain && (isInErrors || ACTION_WORDS.has(wordsOf(head).at(-2) ?? ''))) return true;
  // A passphrase may well be a sentence.
  return !/phrase$/i.test(head) && !isVariable(assignment) && isMessage(value);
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
  if (/_|(?:Str|String|Bytes|Type|Field|Token|Key)$/.test(value)) return false;
  // An INI file has its names in the margin, where code seldom copies a variable.
  if (sign.startsWith(' ')) return assignment.isInMargin && /^(?:\r?$|\\[nr])/.test(after);
  // A log or a connection string may go on after a space; after `password: word` that is a sentence.
  return /^(?:\r?$|\\[nr]|")/.test(after) || (sign === '=' && /^\s/.test(after));
}
