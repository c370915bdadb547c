// Data as a language prints it, such as a Python dict or what Node's `inspect` gives. Its structure is in its brackets.
import type { Span } from '../../../base/text.ts';
import { textOf } from '../../input/lines.ts';
import { FILLED } from '../../signals/values.ts';
import type { Cells } from './columns.ts';
import type { OpenEntry } from './entry.ts';

/** A bracket that is nested deeper heads nothing, which bounds the lines that it needs with it. */
const MOST_DEPTH = 10;
/** One that is never closed ends with its line. */
const STRING = /'[^'\\\n]*(?:\\(?:.|$)[^'\\\n]*)*(?:'|$)|"[^"\\\n]*(?:\\(?:.|$)[^"\\\n]*)*(?:"|$)/.source;
/** Captures a key, a value that is no container, and a bracket. */
const TOKEN = new RegExp(
  `(?:(${STRING}|\\b\\w{1,80}) ?(?::|=>?) ?)?(?:(${STRING}|[\\w.+-]{1,80}(?![\\w.+-]| ?[({]))|[\\w.]{0,80} ?([[\\]{}()]))`,
  'gm',
);
const OPENS_RECORD = /^\s*(?:\{|[A-Z]\w* ?[({])/;
const NAME_KEY = /^(?:id|name|title|key)$/i;

const unquoted = (text: string): string => (/^['"]/.test(text) ? text.slice(1, -1) : text);

/** A bracket or a value, with the key before it, if any. Neither has its quotes. */
export interface Token extends Span {
  readonly key: string | undefined;
  readonly value: string | undefined;
  readonly bracket: string | undefined;
}

export function* tokensOfLiteral(text: string): Generator<Token> {
  for (const { 1: key, 2: value, 3: bracket, index: start, 0: token } of text.matchAll(TOKEN))
    yield { key: key && unquoted(key), value: value && unquoted(value), bracket, start, end: start + token.length };
}

export function outlineLiteral(entries: readonly OpenEntry[], cells: Cells): void {
  const open: { readonly bracket: string; readonly entry: OpenEntry }[] = [];
  const text = textOf(entries);
  let reached = 0;
  for (const { key, value, bracket, end } of tokensOfLiteral(text)) {
    for (let next = entries[reached]; next && next.start < end; next = entries[++reached]) {
      const around = open[Math.min(open.length, MOST_DEPTH) - 1];
      next.parent = around?.entry;
      if (around?.bracket === '[' && OPENS_RECORD.test(next.text)) next.role = 'record';
    }
    const entry = entries[reached - 1] as OpenEntry;
    if (bracket && '[{('.includes(bracket)) open.push({ bracket, entry });
    else if (bracket) open.pop();
    if (key === undefined) continue;

    const isEmpty = /^\s?[\]})]/.test(text.slice(end, end + 2));
    const container = isEmpty ? '[]' : bracket === '[' ? FILLED.array : FILLED.object;
    cells.add(key, value === undefined ? container : /^(?:None|undefined|nil)$/.test(value) ? 'null' : value, entry);
    const record: OpenEntry | undefined = entry.parent;
    if (
      record?.role === 'record' &&
      record.names.length === 0 &&
      NAME_KEY.test(key) &&
      !/\w['"]?[:=]/.test(record.text)
    )
      record.names = [entry];
  }
}
