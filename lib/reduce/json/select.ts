import type { Pricing } from '../../budget/choose.ts';
import { type ReduceOptions, USUAL } from '../contract.ts';
import type { Analysis, Example, ScoredNode } from './analysis.ts';
import type { Field } from './fields.ts';
import type { Highlight, Reason } from './highlights.ts';
import { describesOutcome } from './keys.ts';
import { choicesOfMatch, tellingValuesOf } from './matches.ts';
import {
  comesWhole,
  essentialsOf,
  failureOf,
  isFailing,
  isPatch,
  isProse,
  isWithin,
  messageIn,
  namesOf,
  pathTo,
  recordOf,
  statusIn,
  summaryOf,
} from './members.ts';
import type { Outline } from './outline.ts';
import { bestValueIn, listChoicesOf, shareOf } from './shares.ts';
import { charsOf } from './strings.ts';
import { isScalar, type Node, sizeOf } from './tree.ts';
import { SCORES } from './weights.ts';

/** A value to show for a highlight or for its place, or a longer view of a string that is shown. */
type Choice = Example | ScoredNode | Growth;

interface Growth {
  readonly node: Node;
  readonly score: number;
  readonly reason: Reason;
  readonly chars: number;
}

/** The share of the budget up to which a record of JSON Lines comes whole. */
const WHOLE_LINE = { asked: 1 / 2, other: 1 / 7 } as const;
/** Pricing a whole record takes time that grows with the square of its size. */
const LONGEST_WHOLE_LINE = 4096;
/** A record is shown whole, as a sample of its list, if it takes at most this share of the budget. */
const SAMPLE_SHARE = 1 / 4;
/** Up to this size a record costs little more than its summary and a marker. */
const WHOLE_SUMMARY_CHARS = 140;
/** A record of more budgets than this cannot be whole, even with its indentation gone and its strings folded. */
const LARGEST_WHOLE = 4;
const QUOTED_HUNK = /hunk"$/i;
const SMALL_CHARS = 400;
/** Showing one example lowers the score of all its fellows, so only a few of them are in the queue at a time. */
const OFFERED = 3;

/** An odd value that is no status or message. In varied data nearly every record has one. */
const isMinorOddity = ({ reason, field }: Highlight): boolean => reason === 'odd' && !describesOutcome(field.meaning);

/** Prices the choices for one budget. Once a container is shown, its members are offered at a share of its score. */
export class Selection implements Pricing<Choice> {
  readonly failuresShown = new Set<Node>();
  readonly #analysis: Analysis;
  readonly #outline: Outline;
  readonly #options: ReduceOptions;
  readonly #budget: number;
  readonly #hasKinds: boolean;
  readonly #units = new Map<Choice, Node[]>();
  /** The examples of each highlight that have not been offered yet. */
  readonly #waiting = new Map<Highlight, Example[]>();
  readonly #interest = new Map<Node, number>();
  readonly #minorOddities = new Set<Node>();
  readonly #timesShown = new Map<Highlight | Field, number>();

  constructor(analysis: Analysis, outline: Outline, options: ReduceOptions, budget: number) {
    this.#analysis = analysis;
    this.#outline = outline;
    this.#options = options;
    this.#budget = budget;
    this.#hasKinds = analysis.examples.some(({ highlight }) => highlight.isKind);
  }

  start(): Choice[] {
    const { root, examples, scored, answer } = this.#analysis;
    const matches = answer?.matches.flatMap(choicesOfMatch) ?? [];
    for (const { highlight } of examples) this.#waiting.set(highlight, []);
    for (const example of examples) this.#waiting.get(example.highlight)?.push(example);
    const first = [...this.#waiting].flatMap(([{ reason }, waiting]) =>
      waiting.splice(0, reason === 'keep' ? waiting.length : OFFERED),
    );
    return [...first, ...matches, ...scored, ...this.#offerMembers(root, SCORES.interest.root, 'structure')];
  }

  cost(choice: Choice): number {
    this.#options.checkTime();
    const { strings } = this.#outline;
    if ('chars' in choice) {
      return charsOf(strings.partsWithin(choice.node, choice.chars)) - charsOf(strings.partsOf(choice.node));
    }
    const isWhole = choice.form === 'sample' || choice.form === 'whole';
    if (isWhole && sizeOf(choice.node) > LARGEST_WHOLE * this.#budget) return Number.POSITIVE_INFINITY;
    const cost = this.#outline.costOf(this.#unitOf(choice));
    return choice.form === 'sample' && cost > SAMPLE_SHARE * this.#budget ? Number.POSITIVE_INFINITY : cost;
  }

  worth(choice: Choice): number {
    const score = 'highlight' in choice ? this.#scoreOfExample(choice) : choice.score;
    return score >= SCORES.floor && !this.#isFailureTooMany(choice) ? score : 0;
  }

  keep(choice: Choice): Choice[] {
    if ('chars' in choice) {
      this.#outline.strings.resize(choice.node, choice.chars);
      return this.#growthOf(choice.node, choice.score, choice.chars, choice.reason);
    }
    const { node, reason } = choice;
    const score = this.worth(choice);
    const unit = this.#unitOf(choice);
    this.#outline.show(unit, reason);
    const related = unit
      .filter(isFailing)
      .map(recordOf)
      .flatMap((record) => this.#noteFailure(record));
    if (!('highlight' in choice)) return [...related, ...this.#offerAfter(choice, unit)];

    for (const key of [choice.highlight, choice.highlight.field]) this.#timesShown.set(key, this.#times(key) + 1);
    if (isMinorOddity(choice.highlight)) this.#minorOddities.add(recordOf(node));
    const next = this.#waiting.get(choice.highlight)?.splice(0, 1) ?? [];
    return [...next, ...related, ...this.#offerAround(node, Math.min(1, score), reason)];
  }

  #times(key: Highlight | Field): number {
    return this.#timesShown.get(key) ?? 0;
  }

  #scoreOfExample({ highlight, rank }: Example): number {
    if (highlight.reason === 'keep') return highlight.score;
    // Whoever looks something up must know that there are more pages.
    if (highlight.reason === 'paging' && this.#analysis.answer) return SCORES.highlight.pagingWithQuery;
    const { repeat, fieldFall, oddityFall } = SCORES;
    const kind = highlight.reason === 'failure' ? 'failure' : 'other';
    const times = this.#times(highlight);
    // A few failures make the point if they are too many to list anyway, or if each reason has its own example.
    const isFlood = highlight.count > this.#options.errorLines || (this.#hasKinds && !highlight.isKind);
    const fall = kind === 'failure' && isFlood ? repeat.floodFall : repeat[`${kind}Fall`];
    const share = times === 0 ? 1 : repeat[kind] / (1 + fall * (times - 1));
    const crowd = isMinorOddity(highlight) ? 1 + oddityFall * this.#minorOddities.size : 1;
    // Every kind of a report has its turn before any has a second, however many they are.
    const turns = highlight.isKind ? 0 : this.#times(highlight.field) - times;
    return (highlight.score * share * repeat.later ** rank) / crowd / (1 + fieldFall[kind] * turns);
  }

  #isFailureTooMany(choice: Choice): boolean {
    if (this.failuresShown.size < this.#options.errorLines || 'chars' in choice) return false;
    if (choice.reason === 'keep' || choice.reason === 'query') return false;
    const failed = this.#unitOf(choice).filter(isFailing).map(recordOf);
    return failed.some((record) => record.isItem && !this.failuresShown.has(record));
  }

  #unitOf(choice: Example | ScoredNode): Node[] {
    const unit = this.#units.get(choice) ?? this.#findUnit(choice);
    this.#units.set(choice, unit);
    return unit;
  }

  /**
   * All that must be shown with a value, parents first. A value never appears without the name and status of each
   * record around it, nor a record without its failure.
   */
  #findUnit(choice: Example | ScoredNode): Node[] {
    const { node, reason, form } = choice;
    const { tree, failures, answer } = this.#analysis;
    const isWhole = this.#isWhole(choice);
    const isFinding = 'highlight' in choice ? choice.highlight.isKind : node.isItem && failureOf(tree, node);
    const record = recordOf(node);
    const withTinyWhole = (part: Node): Node[] =>
      part.depth > record.depth && comesWhole(tree, part, this.#budget) ? tree.wholeOf(part) : [part];
    const companionsOf = (outer: Node): Node[] => {
      if (outer === record && isFinding) return essentialsOf(tree, record).flatMap(withTinyWhole);
      if (outer === node && form) return summaryOf(tree, node).flatMap(pathTo);
      if (outer.isItem) return [...namesOf(tree, outer, outer === record ? 2 : 1), ...statusIn(tree, outer)];
      // An object that shows nothing but its marker is of no use.
      return outer === node ? [bestValueIn(tree, node)].filter(isScalar).flatMap(pathTo) : [];
    };

    const unit: Node[] = [];
    for (const outer of pathTo(node)) {
      if ((isWhole && outer === node) || this.#isIndivisible(outer, reason)) {
        unit.push(...tree.wholeOf(outer));
        break;
      }
      unit.push(outer, ...companionsOf(outer));
      if (outer.parent?.kind === 'lines') unit.push(...messageIn(tree, outer));
    }
    const telling = answer && form === 'match' && !isWhole ? tellingValuesOf(tree, node, answer.matcher) : [];
    unit.push(...telling.flatMap(pathTo));
    if (record.isItem) unit.push(...(failures.get(record) ?? []).flatMap(pathTo));
    if (record.isItem && reason === 'failure' && !isFinding && node.parent) unit.push(...messageIn(tree, node.parent));
    return [...new Set(unit)];
  }

  /** A tiny container, a short array and a short line of JSON Lines are shown whole or not at all. */
  #isIndivisible(node: Node, reason: Reason): boolean {
    if (node.parent?.kind !== 'lines') return comesWhole(this.#analysis.tree, node, this.#budget);
    const { maxLineChars = USUAL.lineChars } = this.#options;
    const share = WHOLE_LINE[reason === 'keep' ? 'asked' : 'other'];
    return sizeOf(node) <= Math.min(maxLineChars, LONGEST_WHOLE_LINE, this.#budget * share);
  }

  #isWhole({ node, form }: ScoredNode): boolean {
    if (form === undefined) return false;
    if (form === 'whole' || form === 'sample') return true;
    // Of a record whose fields were chosen, what is left is its summary.
    const small =
      form === 'match' || this.#options.fields ? Math.min(SMALL_CHARS, this.#budget / 4) : WHOLE_SUMMARY_CHARS;
    return isWithin(node, small);
  }

  #noteFailure(record: Node): ScoredNode[] {
    if (this.failuresShown.has(record)) return [];
    const crowd = this.failuresShown.add(record).size ** 0.25;
    return this.#analysis.relatedTo(record).map((line) => ({ ...line, score: line.score / crowd }));
  }

  /** Besides a node's own members, the strings that came with it from deeper down may grow. */
  #offerAfter({ node, score, interest: own, reason, form }: ScoredNode, unit: readonly Node[]): Choice[] {
    const interest = own ?? score * (form === 'summary' ? SCORES.summaryInterest : 1);
    const nested = form ? unit.filter((value) => value.depth > node.depth + 1 && value.kind === 'string') : [];
    return [node, ...nested].flatMap((value) => this.#offerMembers(value, interest, reason));
  }

  #offerAround(node: Node, score: number, reason: Reason): Choice[] {
    const { ownValue, ownRecord, outerRecord } = SCORES.interest;
    const record = recordOf(node);
    const path = pathTo(node);
    const own = path.indexOf(record);
    const failures = record.isItem ? (this.#analysis.failures.get(record) ?? []) : [];
    return [
      ...[node, ...failures].flatMap((value) =>
        this.#offerMembers(value, score * (isScalar(value) || value.field.inError ? ownValue : ownRecord), reason),
      ),
      ...path.flatMap((outer, at) => {
        if (outer.kind !== 'object' || outer === node || (at < own && !outer.isItem)) return [];
        return this.#offerMembers(outer, score * (at < own ? outerRecord : ownRecord), reason);
      }),
    ];
  }

  /** The choices that a shown node opens up. `interest` is the score that its members take a share of. */
  #offerMembers(node: Node, interest: number, reason: Reason): Choice[] {
    if (node.kind === 'lines' || interest <= (this.#interest.get(node) ?? 0)) return [];
    const isFirst = !this.#interest.has(node);
    this.#interest.set(node, interest);
    if (node.kind === 'string')
      return isFirst ? this.#growthOf(node, interest, this.#outline.strings.firstCharsOf(node), reason) : [];
    const { tree } = this.#analysis;
    const { count, members } = tree.contentsOf(node);
    const passed = interest * (node.parent && !node.isItem && !node.field.inError ? SCORES.interest.perLevel : 1);
    // While there is room, a small record is finished: its marker would save next to nothing.
    const least = isWithin(node, SMALL_CHARS) ? SCORES.floor : 0;
    const memberReason = (member: Node): Reason => (reason === 'structure' && member.isItem ? 'typical' : reason);
    const inDepth = members.map((member) => ({
      node: member,
      score: Math.max(least, passed * shareOf(tree, member, count)),
      reason: memberReason(member),
    }));
    const records = members.filter((member) => member.isItem && !isScalar(member));
    if (!records[0]) return inDepth;
    const list = { records, count, isAskedFor: this.#options.fields !== undefined };
    return [...inDepth, ...listChoicesOf(tree, list, passed, memberReason(records[0]))];
  }

  /** Past the default width a string grows only if it tells of a failure, people wrote it, or it is in no list. */
  #growthOf(node: Node, score: number, chars: number, reason: Reason): Growth[] {
    if (this.#outline.strings.partsOf(node).length === 1 || chars >= this.#budget) return [];
    const { telling, prose, plain } = SCORES.growth;
    const isFailure = isFailing(node) || 2 * sizeOf(node) > sizeOf(this.#analysis.root);
    const share = isFailure ? telling : isProse(node) || reason === 'query' ? prose : plain;
    const { maxLineChars = USUAL.lineChars } = this.#options;
    const isWidthStated = this.#options.maxLineChars !== undefined;
    const patchShare = QUOTED_HUNK.test(node.key) ? plain : 1;
    if (isPatch(node)) return isWidthStated ? [] : [{ node, score: score * patchShare, reason, chars: sizeOf(node) }];
    if (chars >= maxLineChars && (isWidthStated || (share === plain && recordOf(node).isItem))) return [];
    // Doubling a long string may not fit, which would leave half the budget unused, so it grows in smaller steps.
    const next = Math.min(2 * chars, chars < maxLineChars ? maxLineChars : chars + this.#budget / 4);
    return [{ node, score: score * share, reason, chars: next }];
  }
}
