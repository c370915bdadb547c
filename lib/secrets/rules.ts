import { assignmentRules } from './assignments.ts';
import { commandRules, statementRule } from './commands.ts';
import { COOKIE_KEYWORDS, cookieRules } from './cookies.ts';
import { isExpression, isHarmless, isWords } from './harmless.ts';
import { issuerRules } from './issuers.ts';
import { anyOf, byKeywords, COLOUR, once, type Rule, type RuleGroup } from './rule.ts';

const SPACE = `(?:${COLOUR}){0,3} {1,8}(?:${COLOUR}){0,3}`;
/** RFC 7235's token68, with `/` also as JSON may escape it. */
const CREDENTIALS = String.raw`(?<secret>(?:[\w.~+/-]|\\/){8,}(?<!\.)=*)`;
const HEADER_SIGN = String.raw`(?:[\\"'\]:=>, []|${COLOUR}){1,12}`;
const QUOTE = String.raw`(?:\\{0,7}["'])?`;
/** JSON may escape them. */
const SLASHES = anyOf(['://', ':\\/\\/']);
const USER = String.raw`[^\s:/?#"\\]{0,128}`;
const PASSWORD = String.raw`(?<secret>[^\s/"\\]{1,256})`;
/** In `docker://node:20@sha256:…` and `npm://a:b@1.2.3` there is no user. */
const NO_VERSION = String.raw`(?!@(?:sha\d{3}:|(?:latest|\d{1,4}\.\d{1,4}\.\d{1,4})(?![\w.:-])))`;
/** A `&` may be escaped for HTML or JSON. */
const PARAMETER = String.raw`(?:[?&;, ]|\\u0026)`;
const NETRC_MACHINE = String.raw`machine (?:[\w.-]{1,128}[ \t]+login[ \t]+[^\s"\\]{1,128}|[\w-]{1,64}\.[\w.-]{1,128})[ \t]+`;
const NETRC_PASSWORD = String.raw`password[ \t]{1,8}(?<secret>[^\s"'\\]{4,256})(?=[ \t]*(?:\r?$|\\[nr]|")| (?:login|account|machine) )`;

const isGiven = (value: string): boolean => !isHarmless(value);
const isRandom = (value: string): boolean => !isWords(value) && !isExpression(value) && isGiven(value);
const isNetrcPassword = (value: string): boolean => isGiven(value) && !isExpression(value) && !/[.,;:]$/.test(value);

/** The pattern ends with its group `secret`. */
function rule(source: string, isSecret: (value: string) => boolean, flags = 'gi'): Rule {
  const pattern = new RegExp(source, flags);
  return {
    pattern,
    locate({ input, index, 0: whole, groups }) {
      const end = index + whole.length;
      const start = end - (groups?.secret ?? '').length;
      if (isSecret(input.slice(start, end))) return { start, end };
      // A rejected value may itself be the start of the next match.
      pattern.lastIndex = start;
      return undefined;
    },
  };
}

/** Every way of writing a credential on one line. All streams share them, as compiling takes longer than a short text. */
export const ruleGroups = once((): readonly RuleGroup[] => [
  issuerRules(),
  assignmentRules(),
  { ...byKeywords(['authorization', 'bearer', 'api key'], headerRules), findsNames: true },
  { search: new RegExp(`${SLASHES}${USER}[:@]`, 'g'), rules: once(urlRules) },
  {
    ...byKeywords(['curl ', 'securestring', ...COOKIE_KEYWORDS], () => [...curlRules(), ...cookieRules()]),
    findsNames: true,
  },
  byKeywords(['sig=', 'signature=', 'amz-signature', 'goog-signature'], signatureRules),
  byKeywords(['password ', 'password\t', "password('", 'identified '], () => [...netrcRules(), statementRule]),
  commandRules(),
]);

function headerRules(): Rule[] {
  // After the header's name nearly anything is a credential; the word "bearer" alone may be prose.
  const header = rule(
    `authorization${HEADER_SIGN}(?:bearer|basic|token|bot|apikey|negotiate|ntlm)${SPACE}${CREDENTIALS}`,
    (value) => !/^(?:[a-z]{1,14}|[A-Z_]+)$/.test(value) && isGiven(value),
  );
  // A challenge has parameters there: `Bearer resource_metadata="…"`.
  const bearer = rule(`bearer${SPACE}${CREDENTIALS}`, (value) => isRandom(value.replace(/=$/, '')));
  const unschemed = rule(
    `(?:authorization|api key(?: provided)?)${QUOTE}[:=] {0,8}${QUOTE}${CREDENTIALS}`,
    // A number may be a value of the JSON around it.
    (value) => value.length >= 20 && Number.isNaN(Number(value)) && isRandom(value),
  );
  return [header, bearer, unschemed];
}

function urlRules(): Rule[] {
  const urlUser = rule(String.raw`${SLASHES}(?<secret>\w{20,128})(?=@\w)${NO_VERSION}`, isRandom);
  const url = rule(String.raw`${SLASHES}${USER}:(?!\d+[?#,'])${PASSWORD}(?=@[\w[$])${NO_VERSION}`, isGiven);
  return [url, urlUser];
}

function curlRules(): Rule[] {
  const curl = rule(
    String.raw` (?:-u ?|--user[ =])(?=["']?[\w.@+-]{1,128}:)(?<=curl .{0,200})[^:]+:(?<secret>[^\s"'\\]{4,256})`,
    isGiven,
  );
  return [{ ...curl, keyword: 'curl ' }];
}

/** What makes a URL or an upload form of Azure, S3 or Google Cloud Storage work for whoever has it. */
function signatureRules(): Rule[] {
  const signature = rule(
    String.raw`(?:${PARAMETER}(?:sig|(?:x-amz-|x-goog-)?signature)=|x-(?:amz|goog)-signature${QUOTE}: ?${QUOTE}(?<=["' ]))(?<secret>(?:[\w%+/=~-]|\\/){20,2048})`,
    (value) => isRandom(value) && Number.isNaN(Number(value)),
  );
  return [signature];
}

/** In .netrc a password follows its machine, or has a line to itself, where a plain word is more likely a message. */
function netrcRules(): Rule[] {
  const netrc = rule(NETRC_MACHINE + NETRC_PASSWORD, isNetrcPassword, 'g');
  const netrcLine = rule(
    String.raw`(?=password)(?<=(?:^|\\[nt]|\t|\d:|\dZ |login \S{1,128} ) {0,8})${NETRC_PASSWORD}`,
    (value) => isNetrcPassword(value) && /[a-z]/i.test(value) && (/\d/.test(value) || !isWords(value)),
    'g',
  );
  return [netrc, netrcLine];
}
