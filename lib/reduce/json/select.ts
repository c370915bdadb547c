import type { Pricing } from '../../budget/choose.ts';
import type { ReduceOptions } from '../contract.ts';
import type { Clue } from './evidence.ts';
import type { Field } from './field.ts';
import { comesWhole, isFailing, isWithin, messageOf, namesOf, pathTo, recordOf, shareOf, statusOf } from './members.ts';
import { charsOf, type Outline } from './outline.ts';
import type { Reason, Trait } from './signals.ts';
import type { Lead, Survey } from './survey.ts';
import { isScalar, type Node, sizeOf } from './tree.ts';
import { WEIGHTS } from './weights.ts';

/** A value to show for a trait or for its place, or a longer view of a string that is shown. */
export type Piece = Clue | Lead | Growth;

interface Growth {
  readonly node: Node;
  readonly worth: number;
  readonly chars: number;
}

const SMALL_CHARS = 400;

/** Prices the pieces of JSON. What is kept passes interest on to its members, which so become pieces in turn. */
export class Selection implements Pricing<Piece> {
  readonly failuresShown = new Set<Node>();
  readonly #survey: Survey;
  readonly #outline: Outline;
  readonly #options: ReduceOptions;
  readonly #budget: number;
  readonly #stringChars: number;
  readonly #interest = new Map<Node, number>();
  readonly #timesShown = new Map<Trait | Field, number>();

  constructor(
    survey: Survey,
    outline: Outline,
    options: ReduceOptions,
    sizes: { budget: number; stringChars: number },
  ) {
    this.#survey = survey;
    this.#outline = outline;
    this.#options = options;
    this.#budget = sizes.budget;
    this.#stringChars = sizes.stringChars;
  }

  start(): Piece[] {
    const { root, clues, leads } = this.#survey;
    return [...clues, ...leads, ...this.#focus(root, WEIGHTS.interest.root, 'structure')];
  }

  cost(piece: Piece): number {
    this.#options.checkTime();
    const outline = this.#outline;
    if (!('chars' in piece)) return outline.costOf(this.#unitOf(piece));
    return charsOf(outline.foldTo(piece.node, piece.chars)) - charsOf(outline.partsOf(piece.node));
  }

  worth(piece: Piece): number {
    const worth = 'trait' in piece ? this.#worthOfClue(piece) : piece.worth;
    return worth >= WEIGHTS.floor && !this.#isFailureTooMany(piece) ? worth : 0;
  }

  keep(piece: Piece): Piece[] {
    const { node } = piece;
    if ('chars' in piece) {
      this.#outline.setParts(node, this.#outline.foldTo(node, piece.chars));
      return this.#growthOf(node, piece.worth, piece.chars);
    }
    const worth = this.worth(piece);
    const reason = 'trait' in piece ? piece.trait.reason : piece.reason;
    const unit = this.#unitOf(piece);
    this.#outline.show(unit, reason);
    const related = unit
      .filter(isFailing)
      .map(recordOf)
      .flatMap((record) => this.#noteFailure(record));
    if (!('trait' in piece)) return [...related, ...this.#focus(node, worth, reason)];

    for (const key of [piece.trait, piece.trait.field]) this.#timesShown.set(key, this.#times(key) + 1);
    return [...related, ...this.#focusAround(node, Math.min(1, worth), reason)];
  }

  #times(key: Trait | Field): number {
    return this.#timesShown.get(key) ?? 0;
  }

  #worthOfClue({ trait, rank }: Clue): number {
    if (trait.reason === 'keep') return trait.worth;
    const { repeat, fieldFall } = WEIGHTS;
    const kind = trait.reason === 'failure' ? 'failure' : 'other';
    const times = this.#times(trait);
    const share = times === 0 ? 1 : repeat[kind] / (1 + repeat[`${kind}Fall`] * (times - 1));
    return (trait.worth * share * repeat.later ** rank) / (1 + fieldFall[kind] * (this.#times(trait.field) - times));
  }

  #isFailureTooMany(piece: Piece): boolean {
    if (this.failuresShown.size < this.#options.errorLines || 'chars' in piece) return false;
    if (('trait' in piece ? piece.trait : piece).reason === 'keep') return false;
    const failed = this.#unitOf(piece).filter(isFailing).map(recordOf);
    return failed.some((record) => record.isItem && !this.failuresShown.has(record));
  }

  /** A value never appears without the names of the records around it, nor a record without its failure. */
  #unitOf(piece: Clue | Lead): Node[] {
    const { tree, failures } = this.#survey;
    const { node } = piece;
    const record = recordOf(node);
    const unit: Node[] = [];
    for (const outer of pathTo(node)) {
      if (this.#comesWhole(outer, piece)) return [...unit, ...tree.wholeOf(outer)];
      unit.push(outer);
      const isNew = !this.#outline.shown.has(outer);
      if (outer.isItem && isNew) unit.push(...namesOf(tree, outer, outer === record ? 2 : 1), ...statusOf(tree, outer));
      if (outer.parent?.kind === 'lines' && isNew) unit.push(...messageOf(tree, outer));
    }
    if (!record.isItem) return unit;
    unit.push(...(failures.get(record) ?? []).flatMap(pathTo));
    const isFailure = 'trait' in piece && piece.trait.reason === 'failure';
    return isFailure && node.parent ? [...unit, ...messageOf(tree, node.parent)] : unit;
  }

  #comesWhole(node: Node, piece: Clue | Lead): boolean {
    if (node.parent?.kind !== 'lines') return comesWhole(this.#survey.tree, node, this.#budget);
    const isWanted = 'reason' in piece && piece.reason === 'keep';
    return sizeOf(node) <= Math.min(this.#options.maxLineChars, this.#budget / (isWanted ? 2 : 7));
  }

  #noteFailure(record: Node): Lead[] {
    if (this.failuresShown.has(record)) return [];
    const crowd = this.failuresShown.add(record).size ** 0.25;
    return this.#survey.relatedTo(record).map((lead) => ({ ...lead, worth: lead.worth / crowd }));
  }

  #focusAround(node: Node, worth: number, reason: Reason): Piece[] {
    const { ownRecord, outerRecord } = WEIGHTS.interest;
    const record = recordOf(node);
    const path = pathTo(node);
    const own = path.indexOf(record);
    const failures = record.isItem ? (this.#survey.failures.get(record) ?? []) : [];
    return [
      ...[node, ...failures].flatMap((value) =>
        this.#focus(value, worth * (isScalar(value) ? 0.85 : ownRecord), reason),
      ),
      ...path.flatMap((outer, at) => {
        if (outer.kind !== 'object' || outer === node || (at < own && !outer.isItem)) return [];
        return this.#focus(outer, worth * (at < own ? outerRecord : ownRecord), reason);
      }),
    ];
  }

  /** The pieces that interest in a shown node gives rise to. */
  #focus(node: Node, interest: number, reason: Reason): Piece[] {
    if (node.kind === 'lines' || interest <= (this.#interest.get(node) ?? 0)) return [];
    const isFirst = !this.#interest.has(node);
    this.#interest.set(node, interest);
    if (node.kind === 'string') return isFirst ? this.#growthOf(node, interest, this.#stringChars) : [];
    const { count, members } = this.#survey.tree.contentsOf(node);
    const passed = interest * (node.parent && !node.isItem ? WEIGHTS.interest.perLevel : 1);
    // While there is room, a small record is finished: its marker would save next to nothing.
    const least = isWithin(node, SMALL_CHARS) ? WEIGHTS.floor : 0;
    return members.map((member) => ({
      node: member,
      worth: Math.max(least, passed * shareOf(member, count)),
      reason: reason === 'structure' && member.isItem ? 'typical' : reason,
    }));
  }

  /** Past the default width a string grows only if it tells of a failure or is in no list. */
  #growthOf(node: Node, worth: number, chars: number): Growth[] {
    if (this.#outline.partsOf(node).length === 1) return [];
    const { maxLineChars, isWidthStated } = this.#options;
    const { telling, plain } = WEIGHTS.growth;
    const isTelling = isFailing(node) || 2 * sizeOf(node) > sizeOf(this.#survey.root);
    if (chars >= maxLineChars && (isWidthStated || (!isTelling && recordOf(node).isItem))) return [];
    const next = chars < maxLineChars ? Math.min(2 * chars, maxLineChars) : 2 * chars;
    return [{ node, worth: worth * (isTelling ? telling : plain), chars: next }];
  }
}
