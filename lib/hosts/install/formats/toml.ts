// The patch library writes new tables inline, and takes neighbouring comments along when it removes something. So whole
// sections and lines are added and removed here, and the library does the rest.
import { parse as parseForPatch, patch } from '@decimalturn/toml-patch';
import { parse, stringify } from 'smol-toml';
import { orNothing } from '../../../base/errors.ts';
import {
  applyEdit,
  type Edit,
  isTable,
  lineEndOf,
  nested,
  type Path,
  type Syntax,
  saysTheSame,
  valueAt,
} from './editing.ts';

const parseText = (text: string): unknown => parse(text, { integersAsBigInt: 'asNeeded' });
const tomlOrNothing = (text: string): unknown => orNothing(() => parseText(text));

function withSection(text: string, path: Path, table: unknown): string {
  const eol = lineEndOf(text);
  const gap = text === '' ? '' : text.endsWith('\n') ? eol : eol + eol;
  return text + gap + `${stringify(nested(path, table)).trim()}\n`.replaceAll('\n', eol);
}

/** Drops the sections at or under `path`, or its one line. Comments on lines of their own stay. */
function withoutLines(text: string, path: Path): string {
  const kept: string[] = [];
  let header = '';
  let isInside = false;
  for (const line of text.split(/(?<=\n)/)) {
    if (line.trimStart().startsWith('[') && tomlOrNothing(line)) {
      header = line;
      isInside = valueAt(parseText(line), path) !== undefined;
      if (isInside && kept.at(-1)?.trim() === '') kept.pop();
    }
    const goes = isInside ? /^\s*[^\s#]/.test(line) : valueAt(tomlOrNothing(header + line), path) !== undefined;
    if (!goes) kept.push(line);
  }
  return kept.join('');
}

function edit(text: string, change: Edit): string {
  const { path, value } = change;
  if (value === undefined || isTable(value)) {
    const plain = value === undefined ? withoutLines(text, path) : withSection(text, path, value);
    const tree = tomlOrNothing(plain);
    if (tree && saysTheSame(tree, applyEdit(parseText(text), change))) return plain;
  }
  return patch(text, applyEdit(parseForPatch(text), change));
}

export const toml: Syntax = { parse: parseText, edit };
