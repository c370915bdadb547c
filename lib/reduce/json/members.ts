// Questions about a node: which record it is in, what names that record, and how much each member matters.
import { gradeOf } from './failure.ts';
import { findingPartOf, isStatusLike } from './keys.ts';
import { isScalar, type Node, sizeOf, type Tree, writtenText } from './tree.ts';
import { GRADE, SCORES } from './weights.ts';

/** Indentation seldom makes JSON more than this many times its compact size. */
const MOST_INDENTED = 6;
const LONG_CHARS = 100;
const LONGEST_NAME = 200;
const FEW_ITEMS = 12;
const NAMED_ITEMS = 50;
/** Up to this size a container costs hardly more whole than its marker does. */
const TINY_CHARS = 60;
const SHORT_ARRAY = { items: 30, chars: 900 } as const;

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

function namesAmong(nodes: readonly Node[]): Node[] {
  const [first, ...rest] = ['name', 'id'].flatMap((meaning) =>
    nodes.filter((node) => node.field.meaning === meaning && canName(node)),
  );
  // After an id, a title says more than a second number.
  const inWords = rest.filter(({ kind, field }) => kind === 'string' && field.meaning === 'name');
  const names = first ? [first, ...inWords, ...rest] : [];
  return names.filter((name, at) => names.findIndex((other) => writtenText(other) === writtenText(name)) === at);
}

function canName(node: Node): boolean {
  return isScalar(node) && sizeOf(node) <= LONGEST_NAME && !isBlank(node) && !isConstant(node);
}

/** An object's first status, if it has one. */
export function statusIn(tree: Tree, object: Node): Node[] {
  const isStatus = (member: Node): boolean =>
    isStatusLike(member.field.meaning) && isScalar(member) && !isBlank(member);
  return object.kind === 'object' ? tree.membersOf(object).filter(isStatus).slice(0, 1) : [];
}

/** An object's first message, after the containers on the way to it. */
export function messageIn(tree: Tree, object: Node): Node[] {
  const isMessage = (member: Node): boolean => member.field.meaning === 'message' && !isBlank(member);
  const message = object.kind === 'object' ? tree.membersOf(object).find(isMessage) : undefined;
  return message ? [message, ...messageIn(tree, message)] : [];
}

/** Indentation does not count, so that a document is treated alike however it is laid out. */
export function isWithin(node: Node, chars: number): boolean {
  if (sizeOf(node) <= chars) return true;
  return (
    sizeOf(node) <= MOST_INDENTED * chars && writtenText(node).replace(/\r?\n[ \t]*|(?<=":) /g, '').length <= chars
  );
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

/** The share of its container's interest that a member gets. The container has `count` members. */
export function shareOf(node: Node, count: number): number {
  if (node.isItem) return isScalar(node) ? shareOfScalarItem(node, count) : shareOfRecord(node, count);
  return shareOfValue(node) / (1 + node.index / 100);
}

function shareOfRecord({ index, key }: Node, count: number): number {
  const { leading, last, few, named } = SCORES.item;
  // A map's keys are names, which say more than indexes, so twice as many of them are shown.
  if (count <= (key === '' ? FEW_ITEMS : 2 * FEW_ITEMS)) return (count === 1 ? 1 : few) / (1 + index / 3);
  return leading[index] ?? (index === count - 1 ? last : count <= NAMED_ITEMS ? named : 0);
}

function shareOfScalarItem({ index, kind, key }: Node, count: number): number {
  const { last, few } = SCORES.item;
  const halvedAt = key !== '' && count <= 2 * NAMED_ITEMS ? 30 : kind === 'string' ? 3 : 1;
  return Math.max(few / (1 + index / halvedAt), index === count - 1 ? last : 0);
}

function shareOfValue(node: Node): number {
  const { plain, long, link, blank, constant } = SCORES.member;
  const { meaning } = node.field;
  const isKnown = meaning !== 'plain' && meaning !== 'time';
  if (isBlank(node)) return isKnown ? plain * blank * 2 : blank;
  if (!isScalar(node)) return 1;
  if (isConstant(node) && !isStatusLike(meaning)) return constant;
  if (isKnown) return 1;
  if (node.field.count > 1 && node.source.text.startsWith('"http', node.start)) return link;
  return sizeOf(node) > LONG_CHARS ? long : plain;
}

function isBlank(node: Node): boolean {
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
function isConstant(node: Node): boolean {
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

/** What a record of a report is shown with: its name, failure, message, file and line, parents first. */
export function essentialsOf(tree: Tree, record: Node, budget: number): Node[] {
  const values = ownValuesOf(tree, record);
  const message = values.find(({ field }) => field.meaning === 'message');
  const places = ['file', 'line'].map((fact) => values.find(({ key }) => findingPartOf(key) === fact));
  return [...namesOf(tree, record, 1), values.find(isFailing), message, ...places]
    .filter((node) => node !== undefined)
    .flatMap(pathTo)
    .flatMap((node) => (node.depth > record.depth && comesWhole(tree, node, budget) ? tree.wholeOf(node) : node));
}
