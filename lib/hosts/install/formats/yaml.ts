// Printing a parsed document would indent the whole file anew, so the library only locates here.
import {
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  parseDocument,
  stringify,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { type Edit, lineEndOf, lineStartAt, type Syntax, splice } from './editing.ts';

type Collection = YAMLMap | YAMLSeq;
type Range = readonly [start: number, end: number];

/** Where a node is, or a pair from its key to the end of its value, without the comments and space that follow. */
function spanOf(text: string, item: unknown): Range {
  if (isPair(item)) return [spanOf(text, item.key)[0], spanOf(text, item.value ?? item.key)[1]];
  const [start = 0, end = 0] = (isNode(item) && item.range) || [];
  if (isCollection(item) && !item.flow) return [start, spanOf(text, item.items.at(-1))[1]];
  return [start, start + text.slice(start, end).trimEnd().length];
}

/** Where the line at `at` ends, before its line end. */
const lineStopAt = (text: string, at: number): number => at + text.slice(at).search(/\r?\n|$/);

function append(text: string, parent: Collection, key: string | number, value: unknown): string {
  const [start] = spanOf(text, parent);
  const last = parent.items.at(-1);
  if (parent.flow) {
    const member = (isMap(parent) ? `${key}: ` : '') + JSON.stringify(value);
    const at = last ? spanOf(text, last)[1] : start + 1;
    return splice(text, at, at, last ? `, ${member}` : member);
  }
  const lead = lineEndOf(text) + ' '.repeat(start - lineStartAt(text, start));
  const lines = stringify(isMap(parent) ? { [key]: value } : [value]).trimEnd();
  const at = lineStopAt(text, spanOf(text, last)[1]);
  return splice(text, at, at, lead + lines.replaceAll('\n', lead));
}

function remove(text: string, parent: Collection, index: number): string {
  const [start, end] = spanOf(text, parent.items[index]);
  if (parent.flow) {
    const [previous, next] = [parent.items[index - 1], parent.items[index + 1]];
    if (previous) return splice(text, spanOf(text, previous)[1], end);
    return splice(text, start, next ? spanOf(text, next)[0] : end);
  }
  const lineEnd = text.indexOf('\n', end);
  const rest = splice(text, lineStartAt(text, start), lineEnd < 0 ? text.length : lineEnd + 1);
  return lineEnd < 0 ? rest.replace(/\r?\n$/, '') : rest;
}

function edit(text: string, { path, value }: Edit): string {
  const document = parseDocument(text);
  const parent = document.getIn(path.slice(0, -1), true);
  const key = path.at(-1) ?? '';
  if (!isCollection(parent)) {
    const eol = lineEndOf(text);
    return text + (text === '' || text.endsWith('\n') ? '' : eol) + stringify({ [key]: value }).replaceAll('\n', eol);
  }
  const index = isMap(parent)
    ? parent.items.findIndex((pair) => isScalar(pair.key) && pair.key.value === key)
    : Number(key);
  if (!parent.items[index]) return append(text, parent, key, value);
  if (value === undefined) return remove(text, parent, index);
  // Only an empty value is ever replaced. JSON is YAML too.
  const [start, end] = spanOf(text, parent.get(key, true));
  const [before, after] = [text[start - 1] === ':' ? ' ' : '', text[end] === '#' ? ' ' : ''];
  return splice(text, start, end, before + JSON.stringify(value) + after);
}

export const yaml: Syntax = {
  parse(text) {
    const document = parseDocument(text);
    const [error] = document.errors;
    if (error) throw Object.assign(error, { line: error.linePos?.[0].line });
    return document.toJS() ?? {};
  },
  edit,
};
