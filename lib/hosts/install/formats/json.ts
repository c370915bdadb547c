// The library's own `modify` reformats the neighbours of a change and can move a comment, so it only locates here.
import { createScanner, findNodeAtLocation, type Node, type ParseError, parse, parseTree } from 'jsonc-parser';
import { countLineEnds } from '../../../base/text.ts';
import { type Edit, lineEndOf, lineStartAt, type Syntax, splice } from './editing.ts';

const LENIENT = { allowTrailingComma: true, allowEmptyContent: true };

const endOf = (node: Node): number => node.offset + node.length;
const indentAt = (text: string, at: number): string => /^[ \t]*/.exec(text.slice(lineStartAt(text, at)))?.[0] ?? '';
/** Where the white space in front of `at` starts. */
const spaceBefore = (text: string, at: number): number => text.slice(0, at).trimEnd().length;

/** The place of the comma that follows a node, past any comments. */
function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

const indentUnitOf = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';

function written(text: string, value: unknown, indent: string | undefined): string {
  if (indent === undefined) return JSON.stringify(value);
  return JSON.stringify(value, null, indentUnitOf(text)).replaceAll('\n', lineEndOf(text) + indent);
}

function append(text: string, parent: Node, key: string | number, value: unknown): string {
  const last = parent.children?.at(-1);
  const close = endOf(parent) - 1;
  const at = spaceBefore(text, close);
  const label = typeof key === 'string' ? `${JSON.stringify(key)}: ` : '';
  const [eol, outer] = [lineEndOf(text), indentAt(text, parent.offset)];
  const closesOnOwnLine = text.slice(at, close).includes('\n');
  const inner =
    last && lineStartAt(text, last.offset) > parent.offset ? indentAt(text, last.offset) : outer + indentUnitOf(text);
  const member =
    last && !closesOnOwnLine
      ? ` ${label}${written(text, value, undefined)}`
      : eol + inner + label + written(text, value, inner);

  if (!last) return splice(text, at, closesOnOwnLine ? at : close, closesOnOwnLine ? member : member + eol + outer);
  if (commaAfter(text, last) !== undefined) return splice(text, at, at, `${member},`);
  return splice(splice(text, at, at, member), endOf(last), endOf(last), ',');
}

function remove(text: string, member: Node, parent: Node): string {
  const siblings = parent.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const comma = commaAfter(text, member) ?? (previous && commaAfter(text, previous));
  const rest = comma === undefined ? text : splice(text, comma, comma + 1);
  const shift = comma !== undefined && comma < member.offset ? 1 : 0;
  const [start, end] = [member.offset - shift, endOf(member) - shift];
  // A line end in front may close a comment, so it goes only if the member has its lines to itself.
  const space = spaceBefore(rest, start);
  const keepsSpace = rest.slice(space, start).includes('\n') && !/^[ \t]*\r?\n/.test(rest.slice(end));
  const inside = text.slice(parent.offset + 1, endOf(parent) - 1).trim();
  if (inside.length === member.length) return splice(text, parent.offset + 1, endOf(parent) - 1);
  return splice(rest, keepsSpace ? start : space, end);
}

function edit(text: string, { path, value }: Edit): string {
  const root = parseTree(text, [], LENIENT);
  if (!root) {
    const eol = lineEndOf(text);
    return edit(`${text}${text === '' || text.endsWith('\n') ? '' : eol}{}${eol}`, { path, value });
  }
  const parent = findNodeAtLocation(root, path.slice(0, -1));
  const node = findNodeAtLocation(root, [...path]);
  if (!parent) return text;
  if (!node) return append(text, parent, path.at(-1) ?? '', value);
  if (value === undefined) return remove(text, node.parent?.type === 'property' ? node.parent : node, parent);
  const isMultiline = text.slice(node.offset, endOf(node)).includes('\n');
  const indent = isMultiline ? indentAt(text, node.offset) : undefined;
  return splice(text, node.offset, endOf(node), written(text, value, indent));
}

/** JSON, with the comments and trailing commas that people leave in settings. */
export const json: Syntax = {
  parse(text) {
    const errors: ParseError[] = [];
    const value: unknown = parse(text, errors, LENIENT);
    if (!errors[0]) return value === undefined ? {} : value;
    throw Object.assign(new SyntaxError(), { line: countLineEnds(text.slice(0, errors[0].offset)) + 1 });
  },
  edit,
};
