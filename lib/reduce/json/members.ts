// Questions about a node: which record it is in, what names that record, and what sort of value it is.
import { isPatchString } from '../protected/diff.ts';
import { anyOf } from '../signals/patterns.ts';
import { gradeOf } from './failure.ts';
import { describesOutcome, findingPartOf, isStatusLike } from './keys.ts';
import { scalarEnd, skipSpace } from './scan.ts';
import { isScalar, type Node, sizeOf, type Tree, writtenText } from './tree.ts';
import { GRADE } from './weights.ts';

const LONG_CHARS = 100;
const LONGEST_NAME = 200;
const SHORTEST_PROSE = 16;
/** Up to this size a container costs hardly more whole than its marker does. */
const TINY_CHARS = 60;
const SHORT_ARRAY = { items: 30, chars: 900 } as const;
/** A string, as written, that tells a reader nothing by itself. */
const OPAQUE = anyOf([
  /^"https?:/, // "https://example.com/a"
  /^"(?=.*\d)[\da-fA-F-]{20,}"$/, // "5d41c0a97be3f2a85d41c0a9"
  /^"(?![A-Z][a-z]{3})(?=.*\d[A-Za-z])(?=.*[a-z])(?=(?:[^A-Z]*[A-Z]){4})[\w+=]{12,}"$/, // "MDU6SXNzdWU0OTcz"
]);

/** A node and its ancestors, from the root down. */
export function pathTo(node: Node): Node[] {
  const path: Node[] = [];
  for (let next: Node | undefined = node; next; next = next.parent) path.push(next);
  return path.reverse();
}

/** The record that a value belongs to: the nearest item around it or, outside any list, its own container. */
export function recordOf(node: Node): Node {
  const path = pathTo(node);
  const record = path.findLast(
    (outer) => outer.isItem && !isScalar(outer) && !(outer.field.inError && outer.parent?.parent?.isItem),
  );
  return record ?? (node.isItem || !isScalar(node) ? node : (node.parent ?? node));
}

/** The values that tell a record from its siblings, each after the container on the way to it. */
export function namesOf(tree: Tree, record: Node, most: number): Node[] {
  const members = tree.membersOf(record);
  const own = namesAmong(members);
  // In a map the key is a name already.
  if (own.length > 0 || record.key !== '') return own.slice(0, most);
  const inner = namesAmong(members.filter(({ kind }) => kind === 'object').flatMap((member) => tree.membersOf(member)));
  if (inner.length > 0) return inner.slice(0, most).flatMap((name) => [name.parent as Node, name]);
  const first = members.find(canName) ?? members.find(isScalar);
  return first ? [first] : [];
}

/** The best name first, and then only those that add words to it. */
function namesAmong(nodes: readonly Node[]): Node[] {
  const all = ['name', 'id'].flatMap((meaning) =>
    nodes.filter((node) => node.field.meaning === meaning && canName(node)),
  );
  // People and commands know an issue by its number. Its id is the database's.
  const first = all.find(({ key, kind }) => kind === 'bare' && /^"(?:number|iid)"$/.test(key)) ?? all[0];
  if (!first) return [];
  const inWords = all.filter((node) => node.kind === 'string' && !isOpaque(node));
  const titles = inWords.filter(({ field }) => field.writing === 'title');
  const names = [first, ...titles, ...inWords.filter(({ key }) => !/(?:[_"]id|Id|ID)"$/.test(key)), ...inWords];
  return names.filter((name, at) => names.findIndex((other) => writtenText(other) === writtenText(name)) === at);
}

/** What stands for a record in a list: its name, its title or else the start of its text, and its state. */
export function summaryOf(tree: Tree, record: Node): Node[] {
  const values = ownValuesOf(tree, record);
  const names = namesOf(tree, record, 2).filter(isScalar);
  const prose = values.filter(isProse);
  const outerTitle = prose.find(({ field, parent }) => field.writing === 'title' && parent === record);
  const title = outerTitle ?? prose.find(({ field }) => field.writing) ?? prose.find(({ parent }) => parent === record);
  const hasTitle = !outerTitle && names.some((name) => name.field.meaning === 'name' && isProse(name));
  // A state inside another object may be that object's, such as the owner's, unless it differs from record to record.
  const state = stateAmong(values.filter((node) => node.parent === record || isOwnState(node)));
  const inner = title || record.key !== '' ? undefined : mainItemOf(tree, record);
  const own = [...names, hasTitle ? undefined : title, state].filter((node) => node !== undefined);
  return inner ? [...own, ...summaryOf(tree, inner)] : own;
}

function isOwnState({ field, parent }: Node): boolean {
  return field.values.groups.size > 1 || isStatusLike(parent?.field.meaning ?? 'plain');
}

/** The first record of the list that makes up most of a record, as its comments make up a thread. */
function mainItemOf(tree: Tree, record: Node): Node | undefined {
  const main = tree.membersOf(record).find((member) => !isScalar(member) && 2 * sizeOf(member) > sizeOf(record));
  if (main?.kind !== 'array') return main && mainItemOf(tree, main);
  return tree.membersOf(main).find(({ kind }) => kind === 'object');
}

/** Whether people wrote it: several words, which few other records share. */
export function isProse(node: Node): boolean {
  const { kind, field } = node;
  if (kind !== 'string' || !isPhrase(node) || isPatch(node)) return false;
  if (sizeOf(node) < SHORTEST_PROSE && !field.writing && !['name', 'id'].includes(field.meaning)) return false;
  // Titles that differ only in a number, as a bot's do, are still titles.
  return field.writing === 'title' ? !isConstant(node) : countLike(node) <= Math.max(2, field.count / 3);
}

export function isPatch({ kind, source, start, end }: Node): boolean {
  return kind === 'string' && isPatchString(source.text.slice(start + 1, end - 1));
}

/** A link, a hash or a generated token. */
export function isOpaque(node: Node): boolean {
  return node.kind === 'string' && sizeOf(node) <= 2 * LONGEST_NAME && OPAQUE.test(writtenText(node));
}

function canName(node: Node): boolean {
  return isScalar(node) && sizeOf(node) <= LONGEST_NAME && !isBlank(node) && !isConstant(node);
}

/** An object's own status, if it has one. */
export function statusIn(tree: Tree, object: Node): Node[] {
  const state = object.kind === 'object' ? stateAmong(tree.membersOf(object)) : undefined;
  return state ? [state] : [];
}

/** Of the outermost statuses, a state says more than a reason or a code, and most if it varies. */
function stateAmong(values: readonly Node[]): Node | undefined {
  const all = values.filter((node) => isStatusLike(node.field.meaning) && isScalar(node) && !isBlank(node));
  const outermost = all.filter(({ depth }) => depth === all[0]?.depth);
  const states = outermost.filter(({ key }) => !/(?:reason|code|actions?)"$/i.test(key));
  return states.find(({ field }) => field.values.groups.size > 1) ?? states[0] ?? outermost[0];
}

/** An object's first message, after the containers on the way to it. */
export function messageIn(tree: Tree, object: Node): Node[] {
  const isMessage = (member: Node): boolean => member.field.meaning === 'message' && !isBlank(member);
  const message = object.kind === 'object' ? tree.membersOf(object).find(isMessage) : undefined;
  return message ? [message, ...messageIn(tree, message)] : [];
}

/** White space does not count, so that a document is treated alike however it is laid out or was projected. */
export function isWithin({ source: { text }, start, end }: Node, chars: number): boolean {
  if (end - start <= chars) return true;
  let left = chars;
  for (let at = start; at < end && left >= 0; ) {
    const next = text[at] === '"' ? scalarEnd(text, at) : at + 1;
    left -= next - at;
    at = skipSpace(text, next);
  }
  return left >= 0;
}

/** Whether a container is shown all at once or not at all. */
export function comesWhole(tree: Tree, node: Node, budget: number): boolean {
  if (isScalar(node) || node.kind === 'lines') return false;
  if (isWithin(node, TINY_CHARS)) return true;
  if (node.kind !== 'array') return false;
  const { count, members } = tree.contentsOf(node);
  if (count > SHORT_ARRAY.items || !members.every(isScalar)) return false;
  return members.reduce((chars, member) => chars + sizeOf(member), 0) <= Math.min(SHORT_ARRAY.chars, budget / 4);
}

export function isBlank(node: Node): boolean {
  return sizeOf(node) <= 4 && /^(?:null|""|\[\s*\]|\{\s*\})$/.test(writtenText(node));
}

export function isFailing(node: Node): boolean {
  if (!isScalar(node)) return false;
  const { field, source, start, end } = node;
  const grade =
    field.values.groupOf(source.text, start, end)?.grade ?? gradeOf(writtenText(node), field.meaning, field.inError);
  return grade === GRADE.failure;
}

/** How many values of the node's field are like it. */
export function countLike({ field, source, start, end }: Node): number {
  return field.values.groupOf(source.text, start, end)?.count ?? 1;
}

/** Phrases that differ in a number are counted as one, so only words are known to be the same. */
export function isConstant(node: Node): boolean {
  const { count } = node.field;
  if (count <= 3 || countLike(node) <= 0.9 * count) return false;
  const start = writtenText(node).slice(0, LONG_CHARS);
  return !(start.includes(' ') && /\d/.test(start));
}

/** A record's scalars outside its lists, the outer ones first. The end of a span is skipped. */
function ownValuesOf(tree: Tree, record: Node): Node[] {
  const nodes = [record];
  for (const node of nodes) {
    if (node.kind !== 'object' || findingPartOf(node.key) === 'end') continue;
    for (const member of tree.membersOf(node)) if (!member.isItem) nodes.push(member);
  }
  return nodes.filter(isScalar);
}

/** The first value that says that a record failed. */
export function failureOf(tree: Tree, record: Node): Node | undefined {
  return ownValuesOf(tree, record).find(isFailing);
}

/** The words in which a failed record says why: an error's text, a reason or a message, or else any phrase. */
export function explanationOf(tree: Tree, record: Node): Node | undefined {
  const failure = failureOf(tree, record);
  const texts = ownValuesOf(tree, record).filter((node) => node.kind === 'string' && !isBlank(node) && !isOpaque(node));
  const phrases = texts.filter((node) => isPhrase(node) && !['name', 'id', 'time'].includes(node.field.meaning));
  return (
    phrases.find(({ field }) => describesOutcome(field.meaning) || field.inError) ??
    texts.find((node) => node !== failure && (node.field.inError || /reason|cause/i.test(node.key))) ??
    // A field that not every record has is there because this one failed.
    phrases.find(({ field }) => field.count < record.field.count)
  );
}

/** It has a space, or is in a script that needs none, escaped or not. */
function isPhrase({ source, start, end }: Node): boolean {
  return /[ \u3040-\u9fff]|\\u[3-9]/.test(source.text.slice(start, Math.min(end, start + LONG_CHARS)));
}

/** What a record of a report is shown with: its name, kind, failure, message, file and line, parents first. */
export function essentialsOf(tree: Tree, record: Node): Node[] {
  const values = ownValuesOf(tree, record);
  const message = values.find(({ field }) => field.meaning === 'message') ?? explanationOf(tree, record);
  const kind = values.find(({ key, parent }) => parent === record && findingPartOf(key) === 'kind');
  return [...namesOf(tree, record, 1), kind, values.find(isFailing), message, ...placeOf(tree, record)]
    .filter((node) => node !== undefined)
    .flatMap(pathTo);
}

/** The file and line of a finding: its own, or those of the first in its list of locations. */
export function placeOf(tree: Tree, record: Node): Node[] {
  const locations = tree.membersOf(record).find(({ key }) => findingPartOf(key) === 'places');
  const holders = [record, ...(locations ? tree.membersOf(locations).slice(0, 1) : [])];
  const values = holders.flatMap((holder) => ownValuesOf(tree, holder));
  return ['file', 'line'].flatMap((part) => values.find(({ key }) => findingPartOf(key) === part) ?? []);
}
