import { GRADE } from '../signals/grade.ts';
import type { Line } from '../text/line.ts';
import { type Block, isStrong } from './blocks.ts';
import { coreOf, isOwnPlace, messageOf } from './core.ts';
import { headingsOf } from './headings.ts';

export function inOrder(lines: readonly Line[]): readonly Line[] {
  return lines.length < 2 ? lines : [...new Set(lines)].sort((a, b) => a.number - b.number);
}

const hasBothValues = ({ lead, lines }: Block): boolean =>
  lead.template.kind === 'value' && lines.filter(({ template }) => template.kind === 'value').length > 1;

/** A block as the selector sees it: chosen as one unit, or not at all. */
export class Failure {
  readonly block: Block;
  readonly message: Line;
  readonly headings: readonly Line[];
  readonly grade: number;
  /** It has a title, a caption or a place of its own: a test or a diagnostic, and no stray log line. */
  readonly isNamed: boolean;
  worth = 0;
  /** The fuller report of the same test, of which this is only a mention. */
  mentionOf: Failure | undefined = undefined;
  /** The earlier failure that reads exactly the same. */
  repeatOf: Failure | undefined = undefined;
  /** The first failure with a similar message. */
  similarTo: Failure | undefined = undefined;
  /** It is one of the run's distinct failures, and not a warning, a mention, a repeat or a harmless error. */
  counts = false;
  /** A test that passed printed it. */
  isHarmless = false;
  /** The line that says so, without which it would read as a failed test. */
  passedAt: Line | undefined = undefined;
  readonly #lines: readonly Line[];
  #unit: readonly Line[] | undefined = undefined;

  constructor(block: Block, leadIn: readonly Line[], lines: readonly Line[]) {
    this.block = block;
    this.#lines = lines;
    this.message = messageOf(block);
    this.headings = inOrder(headingsOf(block).concat(leadIn));
    const isHeaded = this.isTitled || block.caption !== undefined;
    const isLabelled = block.grade >= GRADE.report;
    // Trouble that has a heading or a trace, and a place in the project or two values, is a failed check, whatever its words.
    const looksReported = isHeaded || this.headings.length > 0 || block.lines[1]?.template.kind === 'frame';
    const isReport =
      block.grade >= GRADE.trouble && looksReported && (block.lines.some(isOwnPlace) || hasBothValues(block));
    this.grade = isReport ? GRADE.label : block.grade;
    this.isNamed =
      isReport ||
      (isHeaded && isLabelled) ||
      this.message.template.isPlaced ||
      (isStrong(this.message) && !block.lead.template.isLogged && block.lines.some(isOwnPlace));
  }

  /** In order: the headings and the block's core. Most failures of a long log are never priced, so it is found late. */
  get unit(): readonly Line[] {
    this.#unit ??= inOrder(this.headings.concat(coreOf(this.block, this.#lines), this.passedAt ?? []));
    return this.#unit;
  }

  get isTitled(): boolean {
    return this.block.lead.template.kind === 'title';
  }

  /** A failed test's name and no more, as in a runner's progress or summary. */
  get isMention(): boolean {
    return this.isTitled && this.block.lines.length <= 2 && !this.block.message;
  }

  /** The line that says whose failure it is. */
  get name(): Line | undefined {
    return this.isTitled ? this.block.lead : (this.block.caption ?? this.headings.at(-1));
  }
}
