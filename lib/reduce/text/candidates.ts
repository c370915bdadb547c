import type { ReduceOptions } from '../contract.ts';
import { GRADE } from '../signals/grade.ts';
import type { ScannedLine } from './line.ts';
import type { Group } from './templates.ts';

/** Lines held around a graded line: many for the first of its group, few for the next ones. */
const WIDE = { first: 6, before: 30, after: 80 };
const NARROW = { first: 500, before: 4, after: 8 };
const FIRST_OF_WEAK_GROUP = 64;
const FIRST_OF_PLAIN_GROUP = 4;
const RECENT_LINES = 256;
const MAX_TOTALS = 500;
/** What a line costs to hold, besides its text. */
const LINE_OVERHEAD = 100;

/** Each purpose has its own allowance of characters, so that a flood of one sort cannot push out another. */
type Purpose = 'start' | 'pinned' | 'newFailure' | 'failure' | 'trouble' | 'rare';

/** Decides, as lines stream by, which of them the selector will get to choose from. Its memory is bounded. */
export class Candidates {
  readonly #held: ScannedLine[] = [];
  readonly #recent: (ScannedLine | undefined)[];
  readonly #lastTotals = new Map<Group, ScannedLine>();
  readonly #left: Record<Purpose, number>;
  #seen = 0;
  #linesAfter = 0;
  #purposeAfter: Purpose = 'failure';
  #step: ScannedLine | undefined;
  /** Failure lines that went by and were not held. */
  failuresMissed = 0;
  pinned = 0;

  constructor({ largestBudget, tailLines = 0 }: ReduceOptions) {
    this.#recent = new Array(Math.min(Math.max(RECENT_LINES, tailLines), 2 ** 16)).fill(undefined);
    const scaled = Math.min(8 * largestBudget, 2 ** 26);
    const [small, large] = [Math.max(scaled, 2 ** 17), Math.max(scaled, 2 ** 21)];
    this.#left = {
      start: small,
      pinned: small,
      newFailure: large,
      failure: large / 2,
      trouble: large / 4,
      rare: large / 2,
    };
  }

  add(line: ScannedLine): void {
    const { kind, grade, role, group, count } = line.template;
    this.#recent[this.#seen++ % this.#recent.length] = line;
    if (this.#left.start > 0) this.#hold(line, 'start');
    if (line.pinnedAt >= 0) {
      this.pinned += 1;
      this.#hold(line, 'pinned');
    }
    if (this.#linesAfter > 0) {
      this.#linesAfter -= 1;
      this.#hold(line, this.#purposeAfter);
    }

    if (role === 'step' || role === 'command') this.#step = line;
    if (line.isScript) return;
    if (kind === 'totals') this.#holdTotals(line);
    else if (grade > 0) this.#holdGraded(line);
    else if (
      role === 'job' ||
      role === 'clean-up' ||
      (count === 1 && kind !== 'pass' && group.held++ < FIRST_OF_PLAIN_GROUP)
    )
      this.#hold(line, 'rare');
  }

  /** The held lines in order, each with its index. `found` are lines that a query found, which are held too. */
  finish(found: readonly ScannedLine[] = []): ScannedLine[] {
    this.#left.start = Number.POSITIVE_INFINITY;
    for (const line of [...this.#recent, ...this.#lastTotals.values(), ...found]) if (line) this.#hold(line, 'start');
    const lines = this.#held.sort((a, b) => a.number - b.number);
    lines.forEach((line, index) => {
      line.index = index;
    });
    return lines;
  }

  #holdTotals(line: ScannedLine): void {
    const { group, grade } = line.template;
    if (grade > 0 && group.held++ < FIRST_OF_WEAK_GROUP) this.#hold(line, 'trouble');
    if (this.#lastTotals.size < MAX_TOTALS || this.#lastTotals.has(group)) {
      // Only a line that is held lets go of its block, so this keeps a few hundred blocks alive at the very worst.
      this.#lastTotals.set(group, line);
    }
  }

  #holdGraded(line: ScannedLine): void {
    const { grade, group, role } = line.template;
    const isFailure = grade >= GRADE.report;
    const earlier = group.held++;
    const purpose = isFailure ? (earlier === 0 || role === 'verdict' ? 'newFailure' : 'failure') : 'trouble';
    if (earlier >= (isFailure ? NARROW.first : FIRST_OF_WEAK_GROUP) || this.#left[purpose] <= 0) {
      const isRepeat = line.template.isIdentical && line.template.count > 1;
      if (isFailure && !line.isHeld && !isRepeat) this.failuresMissed += 1;
      return;
    }
    const { before, after } = isFailure && earlier < WIDE.first ? WIDE : NARROW;
    for (let back = Math.min(before + 1, this.#seen); back > 0; back -= 1) {
      this.#hold(this.#recent[(this.#seen - back) % this.#recent.length] as ScannedLine, purpose);
    }
    if (this.#step) this.#hold(this.#step, purpose);
    if (after < this.#linesAfter) return;
    this.#linesAfter = after;
    this.#purposeAfter = purpose;
  }

  #hold(line: ScannedLine, purpose: Purpose): void {
    if (!line.isHeld && this.#left[purpose] > 0) this.#holdWithHeadings(line, purpose);
  }

  #holdWithHeadings(line: ScannedLine | undefined, purpose: Purpose): void {
    if (!line || line.isHeld) return;
    this.#left[purpose] -= line.hold() + LINE_OVERHEAD;
    this.#held.push(line);
    this.#holdWithHeadings(line.parent, purpose);
    this.#holdWithHeadings(line.banner, purpose);
  }
}
