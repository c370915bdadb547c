import { counted } from '../../base/text.ts';
import { choose } from '../../budget/choose.ts';
import type { Account, Family, Fitted, Frame, Reduction } from '../contract.ts';
import { Answers, type SearchResult } from './answers.ts';
import { Excerpt, type Rendered } from './excerpt.ts';
import { Filler } from './filler.ts';
import { crowdedWidths, fold } from './fold.ts';
import type { Line } from './line.ts';
import { labelFor } from './markers.ts';
import { prefixesOf } from './prefixes.ts';
import { inGivenOrder, type Selector } from './selector.ts';
import type { Survey } from './survey.ts';
import type { Removed } from './terminal.ts';

/** What the pass over the input had to leave behind. */
export interface Losses {
  /** The length of the input. */
  readonly chars: number;
  /** Its lines have time stamps, which are not shown. */
  readonly hidesStamps: boolean;
  readonly dropped: number;
  readonly removed: Readonly<Removed>;
  readonly pinned: number;
  /** There were failure lines that no table had room for, so a count of failures is a lower bound. */
  readonly missedFailures: boolean;
  readonly tablesFilled: readonly string[];
}

const LEAST_FOLDED_CHARS = 40;
/** A log is shown whole if that takes no more than this share of the input. Otherwise its noise had better go. */
const WHOLE_LOG_SHARE = 0.8;
/** `leastChars` is enough for the ref, which goes before any line. */
const HEADER = { shareInFull: 1 / 12, mostShare: 0.55, leastChars: 40 };

/** A log or a listing, ready to be fitted: the header, the pinned lines, and then the selector's choice. */
export class LineReduction implements Reduction {
  readonly family: Family;
  readonly #survey: Survey;
  readonly #losses: Losses;
  readonly #createSelector: () => Selector;
  readonly #found: SearchResult | undefined;
  #created: Selector | undefined;
  #answers: Answers | undefined;
  #earlierIds: ReadonlySet<number> | undefined;

  constructor(family: Family, survey: Survey, losses: Losses, createSelector: () => Selector, found?: SearchResult) {
    this.family = family;
    this.#survey = survey;
    this.#losses = losses;
    this.#createSelector = createSelector;
    this.#found = found;
  }

  get #selector(): Selector {
    this.#created ??= this.#createSelector();
    return this.#created;
  }

  get reportChars(): number {
    return this.#selector.reportChars ?? 0;
  }

  get matches(): Answers | undefined {
    if (!this.#found) return undefined;
    this.#answers ??= new Answers(this.#found, this.#selector);
    return this.#answers;
  }

  get failures(): number {
    return this.#selector.failures;
  }

  /** None if some failures went by uncounted, since those could not be compared. */
  failureIds(): readonly number[] | undefined {
    if (this.family !== 'log' || this.#losses.missedFailures) return undefined;
    return this.#selector.failureIds?.();
  }

  since(earlierIds: readonly number[]): Reduction {
    const compared = new LineReduction(this.family, this.#survey, this.#losses, this.#createSelector, this.#found);
    compared.#created = this.#created;
    compared.#earlierIds = new Set(earlierIds);
    return compared;
  }

  fit(frame: Frame): Fitted {
    return this.fitWhole(frame) ?? this.#fitBest(frame);
  }

  fitWhole({ budget, header }: Frame): Fitted | undefined {
    const { lines, totalLines, options } = this.#survey;
    const { chars, hidesStamps, tablesFilled } = this.#losses;
    if (lines.length < totalLines || !mayFitWhole(lines, budget)) return undefined;
    const width = options.maxLineChars ?? Infinity;
    if (lines.some(({ text, overflow }) => overflow || text.length > width)) return undefined;

    const excerpt = new Excerpt(this.#survey, {
      showsStamps: !hidesStamps,
      widthOf: () => width,
      countsOf: () => undefined,
    });
    for (const line of lines) excerpt.add(line, 'whole');
    const rendered = excerpt.render();
    const account = { ...this.#account(rendered, 0, 0), isWhole: true };
    const text = withHeader(header(account, roomForHeader({ budget, header }, account)), rendered.text);
    const most = this.family === 'log' ? Math.min(budget, WHOLE_LOG_SHARE * chars) : budget;
    if (text.length > most || rendered.foldedLines > 0 || this.failures > options.errorLines) return undefined;
    return { text, kept: rendered.kept, failuresLeftOut: 0, tablesFilled };
  }

  #fitBest(frame: Frame): Fitted {
    const selector = this.#selector;
    const { lines, totalLines, options } = this.#survey;
    const { tablesFilled, pinned, missedFailures, hidesStamps } = this.#losses;
    // The header is reserved at its widest, since what it says depends on what fits beside it.
    const widest = this.#account({ keptLines: totalLines, foldedLines: totalLines }, selector.failures, pinned);
    const headerRoom = roomForHeader(frame, widest);
    const chosen = selector.styleFor(frame.budget);
    const mayWiden = this.family === 'log' && options.maxLineChars === undefined;
    const widths = crowdedWidths(mayWiden ? lines : [], frame.budget - headerRoom);
    const widthOf = (line: Line): number => Math.max(chosen.widthOf(line), widths.get(line) ?? 0);
    const usual = { ...chosen, widthOf, showsStamps: !hidesStamps };
    const style = this.matches?.styled(usual, frame.budget, options.maxLineChars !== undefined) ?? usual;
    const excerpt = new Excerpt(this.#survey, style);
    const room = frame.budget - (headerRoom > 0 ? headerRoom + 1 : 0) - excerpt.emptyCost;
    if (room < 0) {
      const nothing = this.#account({ keptLines: 0, foldedLines: 0 }, selector.failures, pinned);
      const text = `${frame.header(nothing, frame.budget - 1)}\n`;
      return { text, kept: [], failuresLeftOut: selector.failures, tablesFilled };
    }

    const pinnedLines = pinned > 0 ? lines.filter((line) => line.pinnedAt >= 0) : [];
    const left = choose(pinnedLines, room, inGivenOrder(excerpt, selector.withHeadings, 'keep'));
    const filler = new Filler(excerpt, left, selector.withHeadings);
    this.matches?.fill(filler);
    const leftOut = selector.fill(excerpt, filler.left, this.#earlierIds);
    const rendered = excerpt.render();
    const pinnedLeftOut = pinned - pinnedLines.filter((line) => excerpt.has(line)).length;
    return {
      text: withHeader(frame.header(this.#account(rendered, leftOut, pinnedLeftOut), headerRoom), rendered.text),
      kept: rendered.kept,
      failuresLeftOut: leftOut || Number(missedFailures && selector.failures > 0),
      tablesFilled,
    };
  }

  headline(room: number, mostFailures?: number): string {
    const texts = new Map<Line, string>();
    let left = room + 1;
    for (const [first, ...others] of this.#selector.headlines().slice(0, mostFailures)) {
      if (!first) continue;
      // Each set's first line says the most: without it the others are not worth their room.
      const width = texts.size === 0 ? Math.floor(left * (others.length > 0 ? 0.7 : 1)) - 12 : Number.POSITIVE_INFINITY;
      const needed = texts.size === 0 ? [first] : [first, ...others.slice(0, 1)];
      const shown = (line: Line): string =>
        labelFor(line.text) + fold(line, line === first ? Math.max(width, LEAST_FOLDED_CHARS) : 200);
      if ([...new Set(needed)].reduce((chars, line) => chars + shown(line).length + 1, 0) > left) continue;
      for (const line of [first, ...others]) {
        if (texts.has(line) || shown(line).length >= left) continue;
        texts.set(line, shown(line));
        left -= shown(line).length + 1;
      }
    }
    return [...texts]
      .sort(([a], [b]) => a.number - b.number)
      .map(([, text]) => text)
      .join('\n');
  }

  #account(
    { keptLines, foldedLines }: Pick<Rendered, 'keptLines' | 'foldedLines'>,
    failuresLeftOut: number,
    pinnedLeftOut: number,
  ): Account {
    const { dropped, removed, missedFailures, tablesFilled, hidesStamps } = this.#losses;
    const notes = [
      ...(this.#earlierIds ? changesSince(this.#earlierIds, this.failureIds() ?? []) : []),
      failuresLeftOut > 0 && `${missedFailures ? 'over ' : ''}${counted(failuresLeftOut, 'more failure')}`,
      ...tablesFilled,
      dropped > 0 && `${counted(dropped, 'line')} dropped by --drop`,
      removed.redraws > 0 && `${counted(removed.redraws, 'redraw')} removed`,
      removed.nuls > 0 && `${counted(removed.nuls, 'NUL')} removed`,
      pinnedLeftOut > 0 && counted(pinnedLeftOut, 'more --keep line'),
      hidesStamps && 'times removed',
    ].filter((note) => note !== false);
    const { totalLines, lines } = this.#survey;
    const selectors = totalLines === 1 && (lines[0]?.overflow || lines[0]?.part) ? 'bytes' : 'lines';
    return { kept: keptOf(keptLines, foldedLines, totalLines), notes, selectors };
  }
}

/** A quick check, as if each line's longest prefix were free. */
function mayFitWhole(lines: readonly Line[], budget: number): boolean {
  let left = budget;
  return lines.every(({ text }) => {
    left -= text.length + 1 - (prefixesOf(text).at(-1)?.length ?? 0);
    return left >= 0;
  });
}

/** A failure that is gone may be fixed, or its test may not have run. So it is only "no longer printed". */
function changesSince(earlierIds: ReadonlySet<number>, ids: readonly number[]): string[] {
  const same = ids.filter((id) => earlierIds.has(id)).length;
  const gone = earlierIds.size - same;
  if (ids.length === 0) return gone > 0 ? [`${counted(gone, 'earlier failure')} no longer printed`] : [];
  return [
    ids.length > same ? counted(ids.length - same, 'new failure') : 'no new failure',
    ...(same > 0 ? [`${same} as before`] : []),
    ...(gone > 0 ? [`${gone} no longer printed`] : []),
  ];
}

/** "Kept 2 of 2 lines" would read as if nothing were missing. */
function keptOf(keptLines: number, foldedLines: number, totalLines: number): string {
  const all = counted(totalLines, 'line');
  if (keptLines < totalLines) return `kept ${keptLines} of ${all}`;
  return foldedLines > 0 ? `${all}, ${foldedLines} in part` : `all ${all}`;
}

const withHeader = (header: string, text: string): string => (header ? `${header}\n${text}` : text);

/** The full header where it takes little of the budget, and otherwise a shorter one that leaves room for facts. */
function roomForHeader({ header, budget }: Frame, widest: Account): number {
  const full = header(widest, Number.POSITIVE_INFINITY).length;
  if (full <= HEADER.shareInFull * budget) return full;
  return header(widest, Math.min(full - 1, budget - 1, Math.max(HEADER.mostShare * budget, HEADER.leastChars))).length;
}
