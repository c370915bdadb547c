// How much a reader cares for each value of JSON. A container passes a share of its interest on to each member.

import { type Options, USUAL } from '../../contract.ts';
import { ByWorth } from '../../select/choose.ts';
import { isStatusLike, type KeyMeaning } from '../../signals/keys.ts';
import type { Offer } from '../../tree.ts';
import type { Node } from './node.ts';
import { isConstant, isFailing, isOpaque, isPatch, isProse, ownerOf, summaryOf } from './records.ts';

/** The share that a member gets. */
const SHARE = {
  /** Text that people wrote, and anything in an error. */
  telling: 1,
  /** A name, a status, a place or a container. */
  known: 0.9,
  plain: 0.75,
  /** The same in most records. */
  constant: 0.4,
  /** A link, a hash, a zero or nothing. */
  filler: 0.11,
  /** Of a long list, the first record as a whole sample, and the summary of every other. */
  sample: 0.64,
  summary: 0.6,
  /** Each further record from an end, the rest of a record after its summary, and each doubling of a plain string. */
  further: 0.35,
};
/** Up to this many records are each shown in depth, and more side by side. Past `listed` they need names in words for that. */
const RECORDS = { few: 3, listed: 200 };
/** Of a list that does not fit, one record from its end is shown for this many from its start. */
const START_PER_END = 4;
/** In a list of distinct words, an item this many characters from the nearer end has half the share of that end. */
const HALVED_AT_CHARS = 400;
/** Up to this size a record costs little more than its summary and a marker, and with few more it is worth finishing. */
const SMALL = { asSummary: 140, toFinish: 400 };
/** Of a budget: the most for a sample, and for a string until it grows. */
const BUDGET_SHARE = { sample: 1 / 4, string: 1 / 6 };
/** In a list of more than a few, what people wrote starts this short, so that every record has its turn. */
const FIRST_CHARS_OF_TEXT = 120;
/** Under this, a value is not worth showing, however much room is left. */
export const LEAST_INTEREST = 0.03;

export interface Interest {
  readonly node: Node;
  readonly worth: number;
  /** Of a record in place of its members, or the width to which a string grows. */
  readonly form?: 'sample' | 'summary' | number;
}

/** The values in and under some nodes, the most interesting first, down to `least`. */
export function* byInterest(
  seeds: readonly Interest[],
  least: number,
  budget: number,
  options: Options,
): Generator<Offer<Node>> {
  const queue = new ByWorth(seeds, ({ worth }) => (worth >= least ? worth : 0));
  const opened = new Set<Node>();
  for (const { node, worth, form } of queue) {
    if (form === 'sample') {
      if (node.isWithin(BUDGET_SHARE.sample * budget)) yield { units: node.whole };
    } else if (form === 'summary') {
      // Of a record whose fields were chosen, what is left is its summary.
      yield {
        units: node.isWithin(options.fields ? Math.min(SMALL.toFinish, budget / 4) : SMALL.asSummary)
          ? node.whole
          : summaryOf(node),
      };
      queue.add([{ node, worth: worth / 2 }]);
    } else if (form !== undefined) {
      yield { units: [node], width: form };
      queue.add(growthOf(node, worth, form, budget, options));
    } else if (!opened.has(node)) {
      opened.add(node);
      // An object that shows nothing but its marker is of no use. A list at least says how long it is.
      if (node.kind !== 'object' || node.count === 0) yield { units: [node] };
      queue.add(
        node.isScalar
          ? growthOf(node, worth, firstWidthOf(node, budget, options), budget, options)
          : membersOf(node, worth, options),
      );
    }
  }
}

export function firstWidthOf(node: Node, budget: number, { maxLineChars = USUAL.lineChars }: Options): number {
  const width = Math.min(maxLineChars, Math.max(40, Math.floor(BUDGET_SHARE.string * budget)));
  const isOneOfMany =
    node.field.writing === 'text' && node.field.count > 2 * RECORDS.few && node.size > FIRST_CHARS_OF_TEXT;
  return isOneOfMany && !isFailing(node) ? Math.min(width, FIRST_CHARS_OF_TEXT) : width;
}

/** Past the usual width a string grows only if it tells of a failure, people wrote it, or it is in no list. */
function growthOf(node: Node, worth: number, width: number, budget: number, options: Options): Interest[] {
  if (node.kind === 'bare' || node.size <= width || width >= budget) return [];
  const isStated = options.maxLineChars !== undefined;
  const { maxLineChars = USUAL.lineChars } = options;
  // A patch is whole or not at all. A hunk that a comment quotes only says where the comment is.
  if (isPatch(node))
    return isStated ? [] : [{ node, worth: worth * (/hunk"$/i.test(node.key) ? SHARE.further : 1), form: node.size }];
  const isTelling = isFailing(node) || isProse(node) || 2 * node.size > node.source.text.length;
  if (width >= maxLineChars && (isStated || (!isTelling && ownerOf(node).isItem))) return [];
  // Doubling a long string may not fit, which would leave half the budget unused, so it grows in smaller steps.
  const form = Math.min(2 * width, width < maxLineChars ? maxLineChars : width + budget / 4);
  return [{ node, worth: worth * (isTelling ? SHARE.plain : SHARE.further), form }];
}

function membersOf(container: Node, worth: number, options: Options): Interest[] {
  const { members, count } = container;
  // While there is room, a small record is finished: its marker would save next to nothing.
  const least = container.isWithin(SMALL.toFinish) ? LEAST_INTEREST : 0;
  const inDepth = members.map((node) => ({ node, worth: Math.max(least, worth * shareOf(node, count, options)) }));
  const records = members.filter(({ isItem, isScalar }) => isItem && !isScalar);
  const [first] = records;
  if (!first || !isShownSideBySide(container, first, options)) return inDepth;
  const summaries = records.map((node, rank): Interest => {
    const turn = Math.min(node.index, START_PER_END * (count - node.index));
    // The first is often the newest.
    return { node, worth: worth * (rank === 0 ? 1 : SHARE.summary / (1 + turn / RECORDS.listed)), form: 'summary' };
  });
  return [...inDepth, { node: first, worth: worth * SHARE.sample, form: 'sample' }, ...summaries];
}

/** A name that is more than a counter: words, or a version. */
const READABLE_NAME = /^"\D+"$|\d\.\d/;

/** In a long list of bare ids, in rows of numbers and in a log, a few make the point. */
function isShownSideBySide({ count, kind }: Node, first: Node, { fields, headLines }: Options): boolean {
  if (kind === 'lines' && (headLines !== undefined || (!fields && isEvent(first)))) return false;
  if (fields) return true;
  if (
    count <= RECORDS.few ||
    (first.kind === 'array' && first.key === '' && !first.members.some((cell) => cell.kind === 'string'))
  )
    return false;
  const isWords = (node: Node): boolean =>
    isProse(node) || (node.isScalar && READABLE_NAME.test(node.written) && !isOpaque(node) && node.alike <= 2);
  return count <= RECORDS.listed || READABLE_NAME.test(first.key) || summaryOf(first).some(isWords);
}

/** Records are events, and no list of things, if they have a level, or a time but no name. */
function isEvent({ field }: Node): boolean {
  const has = (...some: KeyMeaning[]): boolean =>
    [...field.named.values()].some(({ meaning }) => some.includes(meaning));
  return has('level', 'severity') || (has('time') && !has('name', 'id'));
}

/** Its container has `count` members. */
function shareOf(node: Node, count: number, options: Options): number {
  const { index, isItem, kind, key, parent } = node;
  if (!isItem) return shareOfValue(node) / (1 + index / 100);
  const fromEnd = count - 1 - index;
  if (parent?.kind === 'lines') {
    // A record that is most of the input is the document that was asked for. A log says most at its end.
    if (2 * node.size > parent.size || kind === 'text') return 1;
    const ofHead = options.headLines === undefined ? SHARE.summary * SHARE.further ** index : 0;
    return Math.max(ofHead, options.tailLines === undefined ? SHARE.plain * SHARE.further ** fromEnd : 0);
  }
  const ofLast = fromEnd === 0 ? SHARE.filler : 0;
  if (!node.isScalar) {
    if (count <= RECORDS.few) return count === 1 ? 1 : SHARE.plain / (1 + index / RECORDS.few);
    return Math.max(SHARE.summary * SHARE.further ** index, ofLast);
  }
  if (key !== '' && count <= RECORDS.listed / 2) return SHARE.plain / (1 + index / 30);
  // Versions, tags and dates are in order, and the end of their list is as likely to be wanted as its start.
  if (kind === 'string' && node.alike === 1)
    return SHARE.plain / (1 + ((Math.min(index, fromEnd) * (node.end - node.start)) / HALVED_AT_CHARS) ** 2);
  return Math.max(SHARE.plain / (1 + index / (kind === 'string' ? 3 : 1)), ofLast);
}

function shareOfValue(node: Node): number {
  const { meaning, count, inError } = node.field;
  const isKnown = !['plain', 'setting', 'time'].includes(meaning);
  // Outside a list, and for a status, it is news that a value is zero or empty, unless it is empty in most records.
  const isNews = count === 1 || isStatusLike(meaning);
  if (node.isBlank) {
    if (!isNews || (count > 1 && (!node.isScalar || 2 * node.alike > count))) return SHARE.filler;
    return isKnown ? SHARE.plain : SHARE.constant;
  }
  if (inError || node.kind === 'text') return SHARE.telling;
  if (!node.isScalar) return node.parent?.parent ? SHARE.plain : SHARE.known;
  if (isProse(node)) return count > 1 ? SHARE.telling : SHARE.plain;
  if (!isNews && (isOpaque(node) || node.written === '0')) return SHARE.filler;
  if (!isNews && isConstant(node)) return SHARE.constant;
  return isKnown ? SHARE.known : SHARE.plain;
}
