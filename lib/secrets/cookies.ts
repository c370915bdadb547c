// Cookies on one line: in a header, in a command and in a jar. Lists of them are read in pairs.ts.
import { isExpression, isHarmless, isWords } from './harmless.ts';
import type { Rule, Secret } from './rule.ts';
import { JUDGED_CHARS } from './values.ts';

/** A search is slowed most by its shortest keyword, so none has under five characters. */
export const COOKIE_KEYWORDS = [
  ...['cookie', 'httponly', 'samesite', '; path=', 'domain"', "domain'", " -b '", ' -b "'],
  ...['true\t/', 'false\t/', 'true\\t/', 'false\\t/'],
];

const OPENS_ACCOUNT = /sess|sid(?![a-z])|auth|token|[cx]srf|jwt|login|remember|secret|key|pass/i;
const ATTRIBUTE = /^(?:path|domain|expires|max-age|samesite|priority|version|comment)$/i;
/** One `name=value`, after whatever parts it from the last: a date, flags such as `Secure`, or the quotes of a list. */
const COOKIE =
  /(?:(?:, \d\d[ -]\w{3}[ -][\d :]{8,14} \w{3})?(?:; ?[A-Za-z]{6,11}(?![\w=.-])){0,4}(?:[;,] {0,2}|\\{0,3}["'], ?\\{0,3}["']))?([\w.$%!~|:@[\]-]{1,100})=(?:\\{0,3}"(?=[\w+/%.-]))?((?:[^\s"'`;,\\<>\x1b]|\\\/|\\u00[2-7][\da-fA-F])*)(?:\\{0,3}"(?=;))?/y;

/** A preference such as `theme=dark` opens no account. */
export function isSecretCookie(name: string, value: string): boolean {
  if (value.length < 6 || isHarmless(value)) return false;
  if (OPENS_ACCOUNT.test(name)) return !/^deleted$|[([]/.test(value);
  return value.length >= 10 && !isWords(value.replace(/%[\dA-F]{2}|[|&=+]/g, ' ')) && !isExpression(value);
}

/** The secret values of the list `a=1; b=2` that starts at `start`, and where the list ends. */
export function cookiesAt(text: string, start: number): { secrets: Secret[]; end: number } {
  const secrets: Secret[] = [];
  let end = start;
  COOKIE.lastIndex = start;
  for (let match = COOKIE.exec(text); match; match = COOKIE.exec(text)) {
    const [whole, name = '', value = ''] = match;
    end = COOKIE.lastIndex;
    if (ATTRIBUTE.test(name) || !isSecretCookie(name, value.slice(0, JUDGED_CHARS))) continue;
    const at = match.index + whole.lastIndexOf(value);
    secrets.push({ start: at, end: at + value.length, isHandle: false });
  }
  return { secrets, end };
}

/** A list starts where the pattern's match ends. No list is read twice, which keeps the time linear. */
function listAfter(keyword: string, pattern: RegExp): Rule {
  return {
    keyword,
    pattern,
    locate({ input }) {
      const { secrets, end } = cookiesAt(input, pattern.lastIndex);
      pattern.lastIndex = end;
      return secrets;
    },
  };
}

export function cookieRules(): Rule[] {
  // Its attributes give a cookie away where the header's name is on another line.
  const beforeAttributes =
    /[\s"'](?=[\w.-]{1,100}=[^\s;"'\\]{6,4096}; (?:path=\/|expires=|max-age=|domain=|samesite=|httponly|secure\b))/gi;
  return [
    listAfter('=', /cookies?(?:\\{0,3}["']|\])?(?: {0,8}(?:=>|[:=,]) {0,8}| )[[($]?(?:b?\\{0,3}["'])?(?=[\w.$%-])/gi),
    { pattern: /cookie(?:\\?["'])?[:=] ?(?:\\?["'])?(?=([\w%+/.~-]{16,4096})(?![^\s"'\\;]))/gi, locate: alone },
    listAfter('curl ', / -[A-Za-z]{0,5}b ?\$?(?:\\{0,3}["'])?/g),
    // A long command goes on over several lines.
    listAfter(' -b ', /^[ \t]{1,16}-b ["']/g),
    listAfter('; ', beforeAttributes),
    {
      keyword: 'E\t/',
      pattern: /\t(?:TRUE|FALSE)\t\/\S{0,200}\t(?:TRUE|FALSE)\t\d{0,20}\t(\S{1,100})\t(\S+)/g,
      locate: inJar,
    },
    {
      keyword: 'E\\t/',
      pattern: /\\t(?:TRUE|FALSE)\\t\/[\w/.-]{0,200}\\t(?:TRUE|FALSE)\\t\d{0,20}\\t([\w.-]{1,100})\\t([^\s"\\]+)/g,
      locate: inJar,
    },
  ];
}

/** A cookie's value with no name of its own, as in `SESSION_COOKIE=…`. */
function alone({ index, 0: lead, 1: value = '' }: RegExpExecArray): Secret | undefined {
  const start = index + lead.length;
  const isSecret = /\d/.test(value) && /[a-z]/i.test(value) && Number.isNaN(Number(value)) && isSecretCookie('', value);
  return isSecret ? { start, end: start + value.length, isHandle: false } : undefined;
}

function inJar({ index, 0: row, 1: name = '', 2: value = '' }: RegExpExecArray): Secret | undefined {
  const end = index + row.length;
  return isSecretCookie(name, value) ? { start: end - value.length, end, isHandle: false } : undefined;
}
