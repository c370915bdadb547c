// Questions about a record of JSON: what names it, what stands for it, and why it failed.
import { firstOfEach, present } from '../../../base/lists.ts';
import { memoized } from '../../../base/memo.ts';
import { isPatchString } from '../../classify/diff.ts';
import { GRADE } from '../../signals/grade.ts';
import { describesOutcome, isStatusLike } from '../../signals/keys.ts';
import { mask } from '../../signals/mask.ts';
import { anyOf } from '../../signals/patterns.ts';
import type { Node } from './node.ts';

const LONG_CHARS = 100;
const LONGEST_NAME = 200;
const SHORTEST_PROSE = 16;
/** A string that tells a reader nothing by itself. */
const OPAQUE = anyOf([
  /^https?:/, // https://example.com/a
  /^(?=.*\d)[\da-fA-F-]{20,}$/, // 5d41c0a97be3f2a85d41c0a9
  /^(?![A-Z][a-z]{3})(?=.*\d[A-Za-z])(?=.*[a-z])(?=(?:[^A-Z]*[A-Z]){4})[\w+=]{12,}$/, // MDU6SXNzdWU0OTcz
]);

/** The record that a value belongs to: the nearest item around it or, outside any list, its own container. */
export function ownerOf(node: Node): Node {
  for (let outer: Node | undefined = node; outer; outer = outer.parent) {
    if (outer.isItem && !outer.isScalar && !(outer.field.inError && outer.parent?.parent?.isItem)) return outer;
  }
  return node.isItem || !node.isScalar || node.kind === 'text' ? node : (node.parent ?? node);
}

/** The values that tell a record from its siblings, the best first. */
export const namesOf = memoized(({ members, key }: Node): readonly Node[] => {
  const own = namesAmong(members);
  // In a map the key is a name already.
  if (own.length > 0 || key !== '') return own;
  const inner = namesAmong(members.flatMap((member) => (member.kind === 'object' ? member.members : [])));
  return inner.length > 0 ? inner : present(members.find(canName) ?? members.find(({ isScalar }) => isScalar));
});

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
  return firstOfEach(names, ({ written }) => written);
}

const canName = (node: Node): boolean =>
  node.isScalar && node.size <= LONGEST_NAME && !node.isBlank && !isConstant(node);

/** What stands for a record in a list: its name, its title or else the start of its text, and its state. */
export function summaryOf(record: Node): Node[] {
  const values = ownValuesOf(record);
  const names = namesOf(record).slice(0, 2);
  const prose = values.filter(isProse);
  const outerTitle = prose.find(({ field, parent }) => field.writing === 'title' && parent === record);
  const title = outerTitle ?? prose.find(({ field }) => field.writing) ?? prose.find(({ parent }) => parent === record);
  const hasTitle = !outerTitle && names.some((name) => name.field.meaning === 'name' && isProse(name));
  // A state inside another object may be that object's, such as the owner's, unless it differs from record to record.
  const isOwn = ({ field, parent }: Node): boolean =>
    parent === record || field.values.length > 1 || isStatusLike(parent?.field.meaning ?? 'plain');
  const inner = title || record.key !== '' ? undefined : mainItemOf(record);
  return present(
    record,
    ...names,
    !hasTitle && title,
    stateAmong(values.filter(isOwn)),
    ...(inner ? summaryOf(inner) : []),
  );
}

/** The first record of the list that makes up most of a record, as its comments make up a thread. */
function mainItemOf(record: Node): Node | undefined {
  const main = record.members.find((member) => !member.isScalar && 2 * member.size > record.size);
  return main?.kind === 'array' ? main.members.find(({ kind }) => kind === 'object') : main && mainItemOf(main);
}

/** An object's own status, if it has one. */
export const statusOf = memoized((record: Node): Node | undefined =>
  record.kind === 'object' ? stateAmong(record.members) : undefined,
);

/** Of the outermost statuses, a state says more than a reason or a code, and most if it varies. */
function stateAmong(values: readonly Node[]): Node | undefined {
  const all = values.filter((node) => isStatusLike(node.field.meaning) && node.isScalar && !node.isBlank);
  const outermost = all.filter(({ depth }) => depth === all[0]?.depth);
  const states = outermost.filter(({ key }) => !/(?:reason|code|actions?)"$/i.test(key));
  return states.find(({ field }) => field.values.length > 1) ?? states[0] ?? outermost[0];
}

/** An object's first message. */
export function messageOf(object: Node): Node | undefined {
  const message =
    object.kind === 'object'
      ? object.members.find(({ field, isBlank }) => field.meaning === 'message' && !isBlank)
      : undefined;
  return message && (messageOf(message) ?? message);
}

/** A record's scalars outside its lists, the outer ones first. The end of a span is skipped. */
const ownValuesOf = memoized((record: Node): readonly Node[] => {
  const nodes = [record];
  for (const node of nodes) {
    if (node.kind !== 'object' || node.field.part === 'end') continue;
    for (const member of node.members) if (!member.isItem) nodes.push(member);
  }
  return nodes.filter(({ isScalar }) => isScalar);
});

export const isFailing = ({ grade }: Node): boolean => grade === GRADE.label;

/** The words in which a failed record says why: an error's text, a reason or a message, or else any phrase. */
export const explanationOf = memoized((record: Node): Node | undefined => {
  const values = ownValuesOf(record);
  const failure = values.find(isFailing);
  const texts = values.filter((node) => node.kind === 'string' && !node.isBlank && !isOpaque(node));
  const phrases = texts.filter((node) => isPhrase(node) && !['name', 'id', 'time'].includes(node.field.meaning));
  return (
    phrases.find(({ field }) => describesOutcome(field.meaning) || field.inError) ??
    texts.find((node) => node !== failure && (node.field.inError || /reason|cause/i.test(node.key))) ??
    // A field that not every record has is there because this one failed.
    phrases.find(({ field }) => field.count < record.field.count)
  );
});

/** What tells one sort of failure from another: a code or a rule, or else a word that few records differ in. */
function kindOf(record: Node): Node | undefined {
  const values = ownValuesOf(record).filter((node) => !node.isBlank && !isConstant(node) && !isFailing(node));
  const isCategory = (node: Node): boolean =>
    node.kind === 'string' &&
    node.field.meaning === 'plain' &&
    node.field.values.length <= node.field.count / 8 &&
    !(isPhrase(node) && /\d/.test(node.value));
  return (
    values.find(({ field }) => field.part === 'kind') ?? (explanationOf(record) ? undefined : values.find(isCategory))
  );
}

export function causeOf(record: Node, sign: Node): string {
  const said = [sign, kindOf(record) ?? explanationOf(record)];
  return said
    .map((node) => node && (isPhrase(node) ? mask(node.value.slice(0, 2 * LONG_CHARS), 'names') : node.value))
    .join();
}

/** What a failed record is shown with: its name, kind, failure, message, file and line. */
export function essentialsOf(record: Node): Node[] {
  const values = ownValuesOf(record);
  const message = values.find(({ field }) => field.meaning === 'message') ?? explanationOf(record);
  return present(namesOf(record)[0], kindOf(record), values.find(isFailing), message, ...placeOf(record));
}

/** The file and line of a finding: its own, or those of the first in its list of locations. */
export function placeOf(record: Node): Node[] {
  const location = record.members.find(({ field }) => field.part === 'places')?.members[0];
  const values = present(record, location).flatMap(ownValuesOf);
  return ['file', 'line'].flatMap((part) => values.find(({ field }) => field.part === part) ?? []);
}

/** Whether people wrote it: several words, which few other records share. */
export function isProse(node: Node): boolean {
  const { kind, field, size } = node;
  if (kind !== 'string' || !isPhrase(node) || isPatch(node)) return false;
  if (size < SHORTEST_PROSE && !field.writing && !['name', 'id'].includes(field.meaning)) return false;
  // Titles that differ only in a number, as a bot's do, are still titles.
  return field.writing === 'title' ? !isConstant(node) : node.alike <= Math.max(2, field.count / 3);
}

export const isPatch = (node: Node): boolean => node.kind === 'string' && isPatchString(node.value);

/** A link, a hash or a generated token. */
export const isOpaque = (node: Node): boolean =>
  node.kind === 'string' && node.size <= 2 * LONGEST_NAME && OPAQUE.test(node.value);

/** It has a space, or is in a script that needs none, escaped or not. */
const isPhrase = (node: Node): boolean => /[ \u3040-\u9fff]|\\u[3-9]/.test(node.value.slice(0, LONG_CHARS));

/** Phrases that differ in a number are counted as one, so only words are known to be the same. */
export function isConstant(node: Node): boolean {
  const { count } = node.field;
  if (count <= 3 || node.alike <= 0.9 * count) return false;
  const start = node.value.slice(0, LONG_CHARS);
  return !(start.includes(' ') && /\d/.test(start));
}
