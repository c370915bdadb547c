// A value on the lines after its name, as YAML allows and as some programs print one.
import { isSecretOf } from './assignments.ts';
import { isId, isStandIn } from './harmless.ts';
import { MASK } from './masks.ts';
import { meaningOf } from './names.ts';
import type { Follower, Secret } from './rule.ts';

/** A name that ends its line, but for the mark of a YAML block or an opening bracket. */
const OPENER = new RegExp(
  String.raw`(?<![\w.-]|${MASK})(["']?)([\w.-]{1,100})\1 ?[:=](?: {1,8}(?:![\w!]{1,10} )?(?:([|>])[+\d-]{0,2}|[{([\\]))?(?: {1,8}#.{0,200})? {0,8}$`,
);
/** One value that has a line to itself, or is the member `value` of the name. */
const SCALAR = /^( *(?:- |"?value"? ?[:=] )?)(?:"([^"\\]+)"|'([^']+)'|([^\s"'\\]+))[,;}\]]{0,8} *$/;
const MIN_CHARS_UNINDENTED = 16;

export const indentOf = (line: string): number => line.search(/[^ \t]|$/);

export function blockAfter(line: string): Follower | undefined {
  const element = /^([ \t]*)<([\w.-]{1,100})>$/.exec(line);
  if (element?.[2]) return meaningOf(element[2]) && scalarOf(element[2], indentOf(line), false);
  if (!/[:=](?: [|>{([\\!#].{0,200})?$/.test(line.trimEnd().slice(-220))) return undefined;
  const opener = OPENER.exec(line.slice(-400));
  const name = opener?.[2] ?? '';
  const meaning = meaningOf(name);
  if (!opener || !meaning) return undefined;
  if (meaning.isPlural && !opener[3]) return itemsOf(name);
  if (line.trimEnd().endsWith('[')) return undefined;
  // The dash of a list counts as indentation.
  const indent = line.search(/[^ \t-]/);
  return opener[3]
    ? blockOf(name, indent)
    : scalarOf(name, indent, /\w $/.test(line.slice(-400).slice(0, opener.index)));
}

/** One word after a password's name would be a variable in code, but not under the `[section]` of an INI file. */
export function settingIn(line: string, linesAbove: () => readonly string[]): Secret | undefined {
  const [, lead = '', name = '', value = ''] = /^([ \t]{1,16}([\w.-]{1,60}) = )([A-Za-z_]+)$/.exec(line) ?? [];
  if (meaningOf(name)?.kind !== 'password' || !isSecretOf(name, value)) return undefined;
  const heading = linesAbove().findLast((above) => !/^\s*(?:[\w. -]{1,60}=|[#;]|$)/.test(above)) ?? '';
  return /^\s*\[[\w. "/:-]+\]$/.test(heading) ? { start: lead.length, end: line.length } : undefined;
}

/** All the lines that are indented further than the name. The first decides whether they are secret. */
export function blockOf(name: string, indent: number): Follower {
  let isContinuation = false;
  return (line) => {
    const [start, value] = [indentOf(line), line.trim()];
    if (value === '') return [];
    // A PEM block has its own reader, which leaves its first and last lines.
    if (start <= indent || value.startsWith('-----') || isStandIn(value)) return undefined;
    if (!isContinuation && !isSecretOf(name, value)) return undefined;
    const secret: Secret = { start, end: start + value.length, isContinuation };
    isContinuation = true;
    return [secret];
  };
}

/** A list of YAML, or of JSON with a line for each string. */
function itemsOf(name: string): Follower {
  return (line) => {
    const [, lead = '', double, single, bare] = SCALAR.exec(line) ?? [];
    const value = double ?? single ?? (lead.trim() === '-' ? bare : undefined);
    if (value === undefined) return undefined;
    const start = lead.length + (bare ? 0 : 1);
    return isSecretOf(name, value) ? [{ start, end: start + value.length }] : [];
  };
}

function scalarOf(name: string, indent: number, isProse: boolean): Follower {
  let linesLeft = 4;
  let isFirst = true;
  return (line) => {
    linesLeft -= 1;
    if (linesLeft < 0) return undefined;
    if (line.trim() === '') return [];
    const [, lead = '', double, single, bare] = SCALAR.exec(line) ?? [];
    const value = double ?? single ?? bare ?? '';
    const isIndented = indentOf(line) > indent;
    const isOwn = isIndented ? isFirst || lead.includes('value') : isFirst;
    isFirst = false;
    if (!isOwn || value === '' || bare?.endsWith(':')) return isIndented ? [] : undefined;
    // A word alone may be a statement after `if password:`, or whatever a program printed after its prompt.
    const isSure = isIndented && !isProse && lead.trim() !== '-';
    if (!isSure && (value.length < MIN_CHARS_UNINDENTED || isId(value) || !/^[\w+/=.~-]+$/.test(value)))
      return undefined;
    // Source code, or a number or a bracket of JSON.
    if (bare && /[,;([{]$|^[[{<]|^[\d.eE+-]+[\]}]*$|^(?:true|false|null)[\]}]|^[a-z]+_[a-z_]+$|\(/.test(bare))
      return undefined;
    if (!isSecretOf(name, value)) return undefined;
    const start = lead.length + (bare ? 0 : 1);
    linesLeft = 0;
    return [{ start, end: start + value.length }];
  };
}
