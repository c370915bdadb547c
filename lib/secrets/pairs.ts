// A name and its value in two fields of one record, in either order: `name: DB_PASSWORD`, and `value: …`.
import { isSecretOf } from './assignments.ts';
import { blockOf, indentOf } from './blocks.ts';
import { cookiesAt, isSecretCookie } from './cookies.ts';
import { isExpression, isHarmless } from './harmless.ts';
import { inColoured, withoutColour } from './plain.ts';
import { once, type Secret, shifted } from './rule.ts';
import { bareValue, QUOTE, quotedValue } from './values.ts';

/** The two fields are at most this far apart. */
export const PAIR_CHARS = 4096;
/** More fields than this between a value and its name are not looked through. */
const MOST_FIELDS = 8;
const LEAD_CHARS = 200;

const OF_WHAT = 'parameter|option|header|variable|env|output|attribute|property|setting|config|field|tag';
const NAME = `(?:${OF_WHAT})?_?(?:name|key)|header|variable`;
const VALUE = `(?:${OF_WHAT}|string)?_?value`;
/** Fields that say what sort of record it is: a cookie, or an encrypted parameter. */
const OF_SORT = 'type|http_?only|same_?site|domain|path|expires|expiry|secure';
const field = once(
  () =>
    new RegExp(
      String.raw`(?:(${QUOTE}|<)|(?<![\w.$/-])|(?<=\\n|\d-))(?:(${NAME})|(${VALUE})|(${OF_SORT})|cookies)` +
        `(?:${QUOTE})?(>| {0,24}(?:=>|[:=]) {0,24})`,
      'gi',
    ),
);
const OPENING = new RegExp(`[bu]?(${QUOTE})`, 'y');
/** A line has this if one of its fields may be what makes a value secret. */
const TELLING =
  /(?:name|key|header|variable)[\\"' ]{0,24}[:=>][\\"'> ]{0,24}[\w./: -]{0,200}?(?:pass|pwd|secret|token|key|auth|cookie)|(?:http_?only|same_?site|domain|cookies)[\\"' ]{0,24}[:=]|securestring/i;

interface Field {
  readonly role: 'name' | 'value' | 'attribute' | 'list';
  readonly label: string;
  readonly start: number;
  /** Where its value lies, and where the whole field ends. */
  readonly value: Secret;
  readonly end: number;
  readonly isQuoted: boolean;
  /** Whether it is written as YAML, in which the column says to which record it belongs. */
  readonly isYaml: boolean;
}

export const mayTellOfPair = (line: string): boolean => TELLING.test(withoutColour(line));

/** Where the first value stands whose name may be yet to come. */
export function openValueIn(text: string): number | undefined {
  const from = Math.max(0, text.length - PAIR_CHARS - LEAD_CHARS);
  const at = text.slice(from).search(/(?:alue|ALUE)(?:[\\"':=>\x1b^]| +[:=])/);
  return at < 0 ? undefined : from + at;
}

export function pairsIn(coloured: string): readonly Secret[] {
  const text = withoutColour(coloured);
  if (!/value|cookies|<\//i.test(text)) return [];
  const fields = Array.from(text.matchAll(field()), (match) => fieldOf(text, match));
  let list: Field | undefined;
  const secrets = fields.flatMap((each, at) => {
    if (each.role === 'list') list = each;
    if (each.role === 'list') return membersOf(text, each.value.start);
    if (each.role === 'name') return contentOf(text, each);
    if (each.role !== 'value') return [];
    const earlier = siblingsOf(text, each, fields.slice(Math.max(0, at - MOST_FIELDS), at).reverse());
    const later = siblingsOf(text, each, fields.slice(at + 1, at + 1 + MOST_FIELDS));
    const names = (earlier.some(isName) ? earlier : later).filter(isName);
    const isEncrypted = [...earlier, ...later].some(
      ({ value }) => text.slice(value.start, value.end) === 'SecureString',
    );
    if (isEncrypted) return secretsOf(text, 'password', each, false);
    const isListed =
      list && each.start - list.start < PAIR_CHARS && /^\[[^\]]*$/.test(text.slice(list.value.start, each.start));
    const isCookie = isListed || describesCookie([...earlier, ...later]);
    return names.flatMap(({ value }) => secretsOf(text, text.slice(value.start, value.end), each, isCookie));
  });
  return inColoured(coloured, secrets);
}

const isName = ({ role }: Field): boolean => role === 'name';

function describesCookie(fields: readonly Field[]): boolean {
  const labels = fields.filter(({ role }) => role === 'attribute').map(({ label }) => label);
  return (
    labels.some((label) => /only|site/.test(label)) ||
    (labels.includes('domain') && labels.some((label) => /path|expir|secure/.test(label)))
  );
}

function fieldOf(text: string, match: RegExpExecArray): Field {
  const { index, 0: whole, 1: mark, 2: name, 3: value, 4: attribute, 5: sign = '' } = match;
  const role = name ? 'name' : value ? 'value' : attribute ? 'attribute' : 'list';
  const label = (name ?? value ?? attribute ?? '').toLowerCase();
  const known = { role, label, start: index, isYaml: !mark && sign.includes(':') } as const;
  const at = index + whole.length;
  const ahead = text.slice(at, at + (role === 'value' ? 4 * PAIR_CHARS : LEAD_CHARS));
  const rest = ahead.slice(0, (ahead.indexOf('\n') + 1 || ahead.length + 1) - 1);
  const spanning = (start: number, end: number, after: number, isQuoted: boolean): Field => ({
    ...known,
    value: { start: at + start, end: at + end },
    end: at + end + after,
    isQuoted,
  });
  if (sign === '>') {
    const [element = '', content = ''] = (mark === '<' && /^([^<"\\]*)<\\?\/\w+>/.exec(rest)) || [];
    return spanning(0, content.length, element.length - content.length, true);
  }
  OPENING.lastIndex = 0;
  const [prefixed = '', opening] = OPENING.exec(rest) ?? [];
  const quoted = opening && quotedValue(rest, prefixed.length, opening, whole.includes(`${opening}:`));
  if (quoted) return spanning(quoted.start, quoted.end, opening.length, true);
  // After a quoted key, what has no quotes is a number, a constant or a structure. The mask of a number is a string.
  const digits = mark?.endsWith('"') && whole.includes('":') ? /^\d{4,}(?![\w.])/.exec(rest)?.[0] : undefined;
  if (digits)
    return { ...spanning(0, digits.length, 0, true), value: { start: at, end: at + digits.length, quote: mark ?? '' } };
  if (opening || /["'] *:/.test(whole)) return spanning(0, 0, 0, false);
  const toLineEnd = known.isYaml
    ? /^[^\s"\\,{}]+(?: [^\s"\\,{}#:]+)*(?= *\r?$| #|\\n)/.exec(rest)?.[0].length
    : undefined;
  return spanning(0, toLineEnd ?? bareValue(rest, 0, rest.length).end, 0, false);
}

/** Those of `others`, nearest first, that belong to the record of `value`. */
function siblingsOf(text: string, value: Field, others: readonly Field[]): Field[] {
  const siblings: Field[] = [];
  for (const other of others) {
    if (other.role === 'value' || Math.abs(other.start - value.start) > PAIR_CHARS) break;
    if (siblings.some(({ label }) => label === other.label)) break;
    if (other.start < value.start ? areSiblings(text, other, value) : areSiblings(text, value, other))
      siblings.push(other);
  }
  return siblings;
}

function areSiblings(text: string, first: Field, second: Field): boolean {
  if (first.end > second.start) return false;
  const between = text
    .slice(first.end, second.start)
    .replace(/\\{1,4}n/g, '\n')
    .replace(/"[^"\n]*"/g, '""');
  let depth = 0;
  for (const [bracket] of between.matchAll(/[{}()]|<\\?\/|\/>|<\w/g)) {
    depth += /[})/]/.test(bracket) ? -1 : 1;
    if (depth < 0) return false;
  }
  const lines = between.split('\n').slice(1);
  const lead = lines.pop();
  if (depth > 0 || lead === undefined) return depth === 0;
  if (lines.some((line) => indentOf(line) < indentOf(lead) || /^(?:--+)?\s*$/.test(line))) return false;
  if (!first.isYaml || !second.isYaml) return true;
  const firstLead = leadOf(text, first);
  const widthOf = (margin: string): number => margin.replace(/ {0,8}\d+/g, '0').length;
  // A dash starts the next record of a list, unless a diff has put it before both lines.
  const isDiff = firstLead === lead && lines.length === 0;
  return widthOf(firstLead) === widthOf(lead) && (!lead.endsWith('- ') || isDiff);
}

/** What stands before a field on its line, which may be a line inside a string. */
function leadOf(text: string, { start }: Field): string {
  return (
    text
      .slice(Math.max(0, start - LEAD_CHARS), start)
      .split(/\n|\\n|"/)
      .at(-1) ?? ''
  );
}

function secretsOf(text: string, name: string, pair: Field, isCookie: boolean): readonly Secret[] {
  const { start, end } = pair.value;
  const value = text.slice(start, end);
  // What has been masked was no name, or a second screening would find more than the first.
  if (name.includes('[masked-')) return [];
  if (pair.value.quote && !/pass|pwd/i.test(name)) return [];
  if (/^(?:set-)?cookie$/i.test(name)) return shifted(cookiesAt(value, 0).secrets, start);
  if (/^(?:proxy-)?authorization$/i.test(name)) {
    const scheme = /^[A-Za-z]+ /.exec(value)?.[0].length ?? 0;
    return value.length - scheme >= 8 && !isHarmless(value.slice(scheme)) ? [{ start: start + scheme, end }] : [];
  }
  // A parameter's name may be a path, and a setting's may have sections.
  const variable = name.replace(/[/: ]/g, '_');
  if (!pair.isQuoted && /^(?:[|>][+\d-]{0,2})?$/.test(value)) return linesUnder(text, variable, pair);
  if (!pair.isQuoted && isExpression(value)) return [];
  return (isCookie && isSecretCookie(name, value)) || isSecretOf(variable, value) ? [pair.value] : [];
}

/** In `<entry key="password">…</entry>` the value has no field of its own. */
function contentOf(text: string, { value: name, end }: Field): Secret[] {
  const content = /^>([^<>"\\\n]+)<\//.exec(text.slice(end, end + LEAD_CHARS))?.[1];
  const isSecret = content && isSecretOf(text.slice(name.start, name.end), content);
  return isSecret ? [{ start: end + 1, end: end + 1 + content.length }] : [];
}

function linesUnder(text: string, name: string, pair: Field): Secret[] {
  const [rest = '', ...lines] = text.slice(pair.end, pair.end + 2 * PAIR_CHARS).split('\n');
  if (!pair.isYaml || rest.trim() !== '') return [];
  const follower = blockOf(name, leadOf(text, pair).length);
  const found: Secret[] = [];
  let start = pair.end + rest.length + 1;
  for (const line of lines) {
    const secrets = start - pair.end < PAIR_CHARS && !line.includes(': ') && follower(line);
    if (!secrets) break;
    found.push(...shifted(secrets, start));
    start += line.length + 1;
  }
  return found;
}

/** The secrets of `{"sid": "…", "theme": "dark"}`, where each member is a cookie. */
function membersOf(text: string, start: number): Secret[] {
  if (text[start] !== '{') return [];
  const [members = ''] = text.slice(start + 1, start + PAIR_CHARS).split(/[{}]/, 1);
  const matches = members.matchAll(/(?<![\w.-])([\w.-]{1,100})\\?["']?: ?\\?["']([^\s"'\\,\]]+)(?=\\?["'])/g);
  return Array.from(matches).flatMap(({ index, 0: member, 1: name = '', 2: value = '' }) => {
    const end = start + 1 + index + member.length;
    return isSecretCookie(name, value) ? [{ start: end - value.length, end }] : [];
  });
}
