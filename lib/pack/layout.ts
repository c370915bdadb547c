import type { CheckedResult } from './document.ts';
import type { ResultGroup, SectionPiece } from './pieces.ts';
import type { SectionTally, SummaryWording } from './wording.ts';

/** Where the optional sections of a result start out: a line each, a count under the result, or the last count. */
type Placement = 'lines' | 'own-count' | 'last-count';

/** What a summary folds to make room. */
export interface Folding {
  readonly ofSucceeded: Placement;
  readonly ofOthers: Placement;
  /** Succeeded results with nothing required are counted, and not listed. */
  readonly foldsResults: boolean;
}

/** From the mildest. Pointer lines go before result lines, and those of succeeded results before the others. */
export const FOLDINGS: readonly Folding[] = [false, true].flatMap((foldsResults): Folding[] => [
  { foldsResults, ofSucceeded: 'lines', ofOthers: 'lines' },
  { foldsResults, ofSucceeded: 'last-count', ofOthers: 'lines' },
  { foldsResults, ofSucceeded: 'last-count', ofOthers: 'own-count' },
  { foldsResults, ofSucceeded: 'last-count', ofOthers: 'last-count' },
]);

const NOTHING: SectionTally = { sections: 0, chars: 0 };
/** Whose count a section is in: its result's, or the one that ends the summary. */
type Counter = CheckedResult | 'last';

/** A summary that is being filled. It starts as short as its folding allows, and prices each change exactly. */
export class Layout {
  readonly wording: SummaryWording;
  readonly #heading: string;
  readonly #groups: readonly ResultGroup[];
  readonly #folding: Folding;
  /** Results that started out folded, and those that still are. */
  readonly #foldable = new Set<CheckedResult>();
  readonly #folded = new Set<CheckedResult>();
  readonly #tallies = new Map<Counter, SectionTally>();
  readonly #grown = new Map<SectionPiece, string>();
  #chars: number;

  constructor(heading: string, groups: readonly ResultGroup[], folding: Folding, wording: SummaryWording) {
    this.wording = wording;
    this.#heading = heading;
    this.#groups = groups;
    this.#folding = folding;
    let chars = heading.length;
    for (const { result, line, requiredChars, optionalChars, optional } of groups) {
      if (folding.foldsResults && result.status === 'succeeded' && requiredChars === 0) {
        this.#foldable.add(result);
        this.#folded.add(result);
      } else chars += line.length + requiredChars;
      const counter = this.#counterUnder(result);
      if (counter) this.#tallies.set(counter, this.#recounted(counter, optional.sections, optional.chars));
      else chars += optionalChars;
    }
    for (const [counter, tally] of this.#tallies) chars += this.wording.tallyLine(tally, counter !== 'last').length;
    this.#chars = chars + this.wording.foldedResultsLine(this.#folded.size).length;
  }

  /** The length of what `render` would return. */
  get chars(): number {
    return this.#chars;
  }

  /** What stands for a piece. Nothing does while it is only counted. */
  blockOf(piece: SectionPiece): string | undefined {
    return this.#grown.get(piece) ?? (this.#firstCounterOf(piece) ? undefined : piece.least);
  }

  isWhole(piece: SectionPiece): boolean {
    return piece.whole !== undefined && this.blockOf(piece) === piece.whole;
  }

  isListed(result: CheckedResult): boolean {
    return !this.#folded.has(result);
  }

  /** The characters that `show` would add. */
  costOf(piece: SectionPiece, block: string): number {
    const counter = this.#counterOf(piece);
    if (!counter) return block.length - (this.blockOf(piece) ?? '').length;
    const { result } = piece.part;
    const tallyAfter = this.wording.tallyLine(this.#countedWithout(counter, piece), counter !== 'last');
    const cost = block.length + tallyAfter.length - this.#tallyLineOf(counter).length;
    if (this.isListed(result)) return cost;
    const folded = this.#folded.size;
    return (
      cost +
      this.wording.resultLine(result).length +
      this.wording.foldedResultsLine(folded - 1).length -
      this.wording.foldedResultsLine(folded).length
    );
  }

  /** Lets `block` stand for a piece, under its result's line. */
  show(piece: SectionPiece, block: string): void {
    this.#chars += this.costOf(piece, block);
    const counter = this.#counterOf(piece);
    if (counter) this.#tallies.set(counter, this.#countedWithout(counter, piece));
    this.#folded.delete(piece.part.result);
    this.#grown.set(piece, block);
  }

  render(): string {
    const blocks = [this.#heading];
    for (const { result, line, pieces } of this.#groups) {
      if (!this.isListed(result)) continue;
      blocks.push(line, pieces.map((piece) => this.blockOf(piece) ?? '').join(''), this.#tallyLineOf(result));
    }
    blocks.push(this.wording.foldedResultsLine(this.#folded.size), this.#tallyLineOf('last'));
    return blocks.join('');
  }

  #firstCounterOf({ part: { result, isRequired } }: SectionPiece): Counter | undefined {
    return isRequired ? undefined : this.#counterUnder(result);
  }

  /** Where the optional sections of a result are counted at first. */
  #counterUnder(result: CheckedResult): Counter | undefined {
    const placement = result.status === 'succeeded' ? this.#folding.ofSucceeded : this.#folding.ofOthers;
    if (placement === 'last-count' || this.#foldable.has(result)) return 'last';
    return placement === 'own-count' ? result : undefined;
  }

  #counterOf(piece: SectionPiece): Counter | undefined {
    return this.#grown.has(piece) ? undefined : this.#firstCounterOf(piece);
  }

  #recounted(counter: Counter, moreSections: number, moreChars: number): SectionTally {
    const { sections, chars } = this.#tallies.get(counter) ?? NOTHING;
    return { sections: sections + moreSections, chars: chars + moreChars };
  }

  #countedWithout(counter: Counter, { part }: SectionPiece): SectionTally {
    return this.#recounted(counter, -1, -(part.section.text?.length ?? 0));
  }

  #tallyLineOf(counter: Counter): string {
    return this.wording.tallyLine(this.#tallies.get(counter) ?? NOTHING, counter !== 'last');
  }
}
