// A table that is written as lists: one of names, and then one of values for each row. SQL, JSON and HTML have such.
import { isSecretOf } from './assignments.ts';
import { meaningOf } from './names.ts';
import { type Follower, once, type Secret } from './rule.ts';
import { QUOTE, stringAt } from './values.ts';

/** `(id, password)`, `["id", "password"]` or a row of `<th>`. */
const namesList = once(() => {
  const name = String.raw`(?:${QUOTE}|\x60)?[A-Za-z_]\w{0,60}(?:${QUOTE}|\x60)?`;
  return new RegExp(String.raw`[([]${name}(?:, ?${name}){1,100}[)\]]|<tr>(?:<th>[\w ]{1,60}</th>){2,100}`, 'g');
});
const token = once(() => new RegExp(String.raw`([([]|<tr\b)|([)\]]|</tr>)|(,)|<td>([^<"\\]*)</td>|(${QUOTE})`, 'g'));
/** After a list of names, one of these says that rows follow. Without one it is a function's parameters, or the like. */
const BEFORE_ROWS = /^(?: ?values\b| from stdin|, ?[([]|, ?\W{0,4}(?:rows|data|values)\W{1,6}\[|<\/tr>)/i;
const MORE_ROWS = /^\s*(?:values\b|\(|\[|<tr\b|<\/?t(?:body|head))/i;

/** Reads a line that has a secret's name. Nothing, unless it lists that among the names of columns. */
export function readTuples(line: string): { secrets: Secret[]; follower: Follower } | undefined {
  for (const { 0: list, index } of line.matchAll(namesList())) {
    const end = index + list.length;
    const link = BEFORE_ROWS.exec(line.slice(end, end + 20))?.[0];
    const names = link ? (list.match(list.startsWith('<') ? /(?<=<th>)[\w ]+/g : /\w+/g) ?? []) : [];
    if (!names.some(meaningOf)) continue;
    if (/stdin/i.test(link ?? '')) return { secrets: [], follower: (row) => copiedRow(row, names) };
    return {
      secrets: secretsInRows(line, end, names),
      follower: (rows) => (MORE_ROWS.test(rows) ? secretsInRows(rows, 0, names) : undefined),
    };
  }
  return undefined;
}

/** A row has as many values as there are names. Only text counts, since a bare word is a keyword or a variable. */
function secretsInRows(line: string, from: number, names: readonly string[]): Secret[] {
  const found: Secret[] = [];
  const open: (Secret | undefined)[][] = [];
  const tokens = token();
  tokens.lastIndex = from;
  for (let match = tokens.exec(line); match; match = tokens.exec(line)) {
    const [, opening, closing, comma, cell, quote] = match;
    const row = open.at(-1) ?? [];
    if (opening) open.push(opening.startsWith('<') ? [] : [undefined]);
    else if (comma) row.push(undefined);
    else if (closing) {
      if (open.pop()?.length === names.length) found.push(...secretsAmong(line, row, names));
    } else if (quote) {
      const value = stringAt(line, tokens.lastIndex, quote);
      if (!value) break;
      row[row.length - 1] = value;
      tokens.lastIndex = value.end + quote.length;
    } else row.push({ start: match.index + '<td>'.length, end: match.index + '<td>'.length + (cell ?? '').length });
  }
  return found.sort((a, b) => a.start - b.start);
}

const secretsAmong = (line: string, row: readonly (Secret | undefined)[], names: readonly string[]): Secret[] =>
  row.flatMap((cell, at) => (cell && isSecretOf(names[at] ?? '', line.slice(cell.start, cell.end)) ? cell : []));

/** PostgreSQL's `COPY` separates values by tabs. */
function copiedRow(line: string, names: readonly string[]): Secret[] | undefined {
  const row = Array.from(line.matchAll(/(?<![^\t])[^\t]*/g), ({ index, 0: text }) => ({
    start: index,
    end: index + text.length,
  }));
  return row.length === names.length ? secretsAmong(line, row, names) : undefined;
}
