import type { Pricing } from '../../budget/choose.ts';
import type { ReduceOptions } from '../contract.ts';
import type { Clue } from './evidence.ts';
import type { Field } from './field.ts';
import { isTelling } from './keys.ts';
import { isFailing, isWithin, pathTo, recordOf, shareOf } from './members.ts';
import type { Outline } from './outline.ts';
import type { Reason, Trait } from './signals.ts';
import { charsOf } from './strings.ts';
import type { Lead, Survey } from './survey.ts';
import { isScalar, type Node, sizeOf } from './tree.ts';
import { type UnitLimits, unitOf } from './unit.ts';
import { WEIGHTS } from './weights.ts';

/** A value to show for a trait or for its place, or a longer view of a string that is shown. */
export type Piece = Clue | Lead | Growth;

interface Growth {
  readonly node: Node;
  readonly worth: number;
  readonly chars: number;
}

const SMALL_CHARS = 400;
/** The clues of a trait fall in worth together, so only a few at a time are kept waiting in the queue. */
const OFFERED = 3;

const reasonOf = (piece: Clue | Lead): Reason => ('trait' in piece ? piece.trait.reason : piece.reason);

/** In varied data nearly every record is odd in some way. */
const isCuriosity = ({ reason, field }: Trait): boolean => reason === 'odd' && !isTelling(field.role);

/** Prices the pieces of JSON. What is kept passes interest on to its members, which so become pieces in turn. */
export class Selection implements Pricing<Piece> {
  readonly failuresShown = new Set<Node>();
  readonly #survey: Survey;
  readonly #outline: Outline;
  readonly #options: ReduceOptions;
  readonly #limits: UnitLimits;
  readonly #units = new Map<Piece, Node[]>();
  /** The clues of each trait that have not been offered yet. */
  readonly #waiting = new Map<Trait, Clue[]>();

  readonly #interest = new Map<Node, number>();
  readonly #curiosities = new Set<Node>();
  readonly #timesShown = new Map<Trait | Field, number>();

  constructor(survey: Survey, outline: Outline, options: ReduceOptions, budget: number) {
    this.#survey = survey;
    this.#outline = outline;
    this.#options = options;
    this.#limits = { budget, maxLineChars: options.maxLineChars };
  }

  start(): Piece[] {
    const { root, clues, leads } = this.#survey;
    for (const { trait } of clues) this.#waiting.set(trait, []);
    for (const clue of clues) this.#waiting.get(clue.trait)?.push(clue);
    const first = [...this.#waiting].flatMap(([{ reason }, waiting]) =>
      waiting.splice(0, reason === 'keep' ? waiting.length : OFFERED),
    );
    return [...first, ...leads, ...this.#focus(root, WEIGHTS.interest.root, 'structure')];
  }

  cost(piece: Piece): number {
    this.#options.checkTime();
    const outline = this.#outline;
    if (!('chars' in piece)) return outline.costOf(this.#unitOf(piece));
    return charsOf(outline.strings.partsWithin(piece.node, piece.chars)) - charsOf(outline.strings.partsOf(piece.node));
  }

  worth(piece: Piece): number {
    const worth = 'trait' in piece ? this.#worthOfClue(piece) : piece.worth;
    return worth >= WEIGHTS.floor && !this.#isFailureTooMany(piece) ? worth : 0;
  }

  keep(piece: Piece): Piece[] {
    const { node } = piece;
    if ('chars' in piece) {
      this.#outline.strings.resize(node, piece.chars);
      return this.#growthOf(node, piece.worth, piece.chars);
    }
    const worth = this.worth(piece);
    const reason = reasonOf(piece);
    const unit = this.#unitOf(piece);
    this.#outline.show(unit, reason);
    const related = unit
      .filter(isFailing)
      .map(recordOf)
      .flatMap((record) => this.#noteFailure(record));
    if (!('trait' in piece)) return [...related, ...this.#focus(node, worth, reason)];

    for (const key of [piece.trait, piece.trait.field]) this.#timesShown.set(key, this.#times(key) + 1);
    if (isCuriosity(piece.trait)) this.#curiosities.add(recordOf(node));
    const next = this.#waiting.get(piece.trait)?.splice(0, 1) ?? [];
    return [...next, ...related, ...this.#focusAround(node, Math.min(1, worth), reason)];
  }

  #times(key: Trait | Field): number {
    return this.#timesShown.get(key) ?? 0;
  }

  #worthOfClue({ trait, rank }: Clue): number {
    if (trait.reason === 'keep') return trait.worth;
    const { repeat, fieldFall, curiosityFall } = WEIGHTS;
    const kind = trait.reason === 'failure' ? 'failure' : 'other';
    const times = this.#times(trait);
    const share = times === 0 ? 1 : repeat[kind] / (1 + repeat[`${kind}Fall`] * (times - 1));
    const crowd = isCuriosity(trait) ? 1 + curiosityFall * this.#curiosities.size : 1;
    // Every kind of a report has its turn before any has a second, however many they are.
    const turns = trait.isKind ? 0 : this.#times(trait.field) - times;
    return (trait.worth * share * repeat.later ** rank) / crowd / (1 + fieldFall[kind] * turns);
  }

  #isFailureTooMany(piece: Piece): boolean {
    if (this.failuresShown.size < this.#options.errorLines || 'chars' in piece) return false;
    if (reasonOf(piece) === 'keep') return false;
    const failed = this.#unitOf(piece).filter(isFailing).map(recordOf);
    return failed.some((record) => record.isItem && !this.failuresShown.has(record));
  }

  #unitOf(piece: Clue | Lead): Node[] {
    const reason = 'trait' in piece && piece.trait.isKind ? 'kind' : reasonOf(piece);
    const unit = this.#units.get(piece) ?? unitOf(piece.node, reason, this.#survey, this.#limits);
    this.#units.set(piece, unit);
    return unit;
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
    if (node.kind === 'string') return isFirst ? this.#growthOf(node, interest, this.#outline.strings.firstChars) : [];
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
    if (this.#outline.strings.partsOf(node).length === 1 || chars >= this.#limits.budget) return [];
    const { maxLineChars, isWidthStated } = this.#options;
    const { telling, plain } = WEIGHTS.growth;
    const matters = isFailing(node) || 2 * sizeOf(node) > sizeOf(this.#survey.root);
    if (chars >= maxLineChars && (isWidthStated || (!matters && recordOf(node).isItem))) return [];
    // A last step that doubled could not fit, and would leave half the budget unused.
    const next = Math.min(2 * chars, chars < maxLineChars ? maxLineChars : chars + this.#limits.budget / 4);
    return [{ node, worth: worth * (matters ? telling : plain), chars: next }];
  }
}
