// Fits a tree to a budget: reserves the header, spends the rest by the family's plan, and prints the page.
import { present } from '../base/lists.ts';
import { once } from '../base/memo.ts';
import { counted } from '../base/text.ts';
import type { Account, CallOutcome, Family, Fitted, Frame, OutcomePiece, QueryMatches, Reduction } from './contract.ts';
import type { Focus, Header, Page } from './page.ts';
import { type Answer, answersOf, inFull } from './score/answers.ts';
import { type Plan, spend } from './select/spend.ts';
import type { Failure, Told, Tree, Unit } from './tree.ts';

/** A tree, with how its family chooses and prints units. */
export interface Subject<U extends Unit, T extends Tree<U>> {
  readonly family: Family;
  readonly tree: T;
  readonly plan: Plan<U, T>;
  /** For the header, after the tree's own. */
  readonly notes?: readonly string[];
  outcome(): CallOutcome;
  /** The least that a page can show a unit with, if that is more than itself. */
  bare?(unit: U): readonly U[];
  emptyPage(budget: number, focus: Focus<U>): Page<U>;
  /** A page that shows everything unfolded, unless that is sure not to fit. */
  fullPage(budget: number, focus: Focus<U>): Page<U> | undefined;
  /** The most that the full page may take, if that is less than a budget. */
  readonly mostWholeChars?: number;
  headline(room: number, mostFailures: number | undefined, focus: Focus<U>): string;
  reportChars?(): number;
  failureIds?(): readonly number[];
}

/** `leastChars` is enough for the ref, which goes before any unit. */
const HEADER = { shareInFull: 1 / 12, mostShare: 0.55, leastChars: 40 };

export function reductionOf<U extends Unit, T extends Tree<U>>(
  subject: Subject<U, T>,
  earlierIds?: ReadonlySet<number>,
): Reduction {
  const { family, tree, plan } = subject;
  const { failures, hasMoreFailures, statedFailures: stated, limits } = tree;
  const outcome = once(() => unitsOfOutcome(subject));
  const focus = focusOf(tree, outcome);
  const distinct = failures.filter(({ isRepeat, tallied }) => !isRepeat && tallied !== 'no');
  const sure = distinct.filter(isSure);
  // Failures that went by uncounted could not be compared.
  const failureIds = (): readonly number[] | undefined => (hasMoreFailures ? undefined : subject.failureIds?.());

  function leftOutOf(page: Page<U> | undefined): Fitted['failuresLeftOut'] {
    const unnamed = distinct.filter(({ marks }) => !marks.some((mark) => page?.has(mark)));
    return (hasMoreFailures && failures.length > 0) || !unnamed.every(isSure) ? 'some' : unnamed.length;
  }

  function moreOf(unnamed: readonly Failure<U>[]): string {
    const count = unnamed.filter(isSure).length;
    if (count === 0) return 'more errors';
    const unlisted = typeof stated === 'number' ? Math.max(0, stated - sure.length) : 0;
    const isLeast = limits.length > 0 || stated === 'unclear' || (count < unnamed.length && unlisted === 0);
    return `${hasMoreFailures ? 'over ' : isLeast ? 'at least ' : ''}${counted(count + unlisted, 'more failure')}`;
  }

  /** With no page, it is the header at its widest. */
  function headerOf({ header }: Frame, page: Page<U> | undefined, isWhole = false): Header {
    const unnamed = failures.filter(({ marks, tallied }) => tallied !== 'no' && !marks.some((mark) => page?.has(mark)));
    const unkept = tree.pinned.filter((unit) => !page?.has(unit)).length;
    const notes = present(
      ...(earlierIds ? changesSince(earlierIds, failureIds() ?? [], sure.length > 0) : []),
      unnamed.length > 0 && moreOf(unnamed),
      ...limits,
      ...tree.notes,
      unkept > 0 && counted(unkept, `more --keep ${family === 'json' ? 'value' : 'line'}`),
      ...(subject.notes ?? []),
    );
    return (tally, room) => header({ ...tally, notes, isWhole } satisfies Account, room);
  }

  function fitWhole(frame: Frame): Fitted | undefined {
    const page =
      limits.length === 0 && frame.budget >= HEADER.leastChars ? subject.fullPage(frame.budget, focus) : undefined;
    if (!page) return undefined;
    const header = headerOf(frame, page, tree.options.fields === undefined || family !== 'json');
    const printed = page.print(header, roomForHeader(header, page, frame.budget));
    const fits = printed.text.length <= Math.min(frame.budget, subject.mostWholeChars ?? Infinity);
    return fits ? { ...printed, failuresLeftOut: 0, limits } : undefined;
  }

  function fitBest(frame: Frame): Fitted {
    const { budget } = frame;
    const blank = subject.emptyPage(budget, focus);
    // The header is reserved at its widest, since what it says depends on what fits beside it.
    const widest = headerOf(frame, undefined);
    const headerRoom = roomForHeader(widest, blank, budget);
    const page = subject.emptyPage(budget, { ...focus, room: budget - headerRoom - blank.emptyChars });
    const room = budget - headerRoom - page.emptyChars;
    if (room < 0)
      return { text: page.printHeader(widest, budget), kept: [], failuresLeftOut: leftOutOf(undefined), limits };
    const left = spend(plan, tree, { page, budget, room, earlierIds, outcome: outcome() });
    return { ...page.print(headerOf(frame, page), headerRoom + left), failuresLeftOut: leftOutOf(page), limits };
  }

  return {
    family,
    hasFailures: failures.length > 0,
    failures: typeof stated === 'number' ? stated : stated || hasMoreFailures ? undefined : sure.length || undefined,
    limits,
    get reportChars() {
      return subject.reportChars?.() ?? 0;
    },
    get matches() {
      return matchesOf(subject, focus);
    },
    outcome: subject.outcome,
    fit: (frame) => fitWhole(frame) ?? fitBest(frame),
    fitWhole,
    failureIds,
    since: (ids) => reductionOf(subject, new Set(ids)),
    headline: (room, mostFailures) => subject.headline(room, mostFailures, focus),
  };
}

const isSure = ({ tallied = 'sure' }: Failure<Unit>): boolean => tallied === 'sure';

/** The full header where it takes little of the budget, and otherwise a shorter one that leaves room for facts. */
function roomForHeader(header: Header, { widestTally }: Page<Unit>, budget: number): number {
  const full = header(widestTally, Infinity).length;
  if (full <= HEADER.shareInFull * budget) return full;
  return header(widestTally, Math.min(full - 1, budget - 1, Math.max(HEADER.mostShare * budget, HEADER.leastChars)))
    .length;
}

function unitsOfOutcome<U extends Unit, T extends Tree<U>>({ tree, outcome, bare }: Subject<U, T>): Told<U>[] {
  return outcome().pieces.flatMap((piece) =>
    present(...new Set([tree.at(piece.start), tree.at(piece.end - 1)])).map((unit) => ({
      piece,
      unit,
      bare: bare?.(unit) ?? [unit],
    })),
  );
}

function focusOf<U extends Unit>(tree: Tree<U>, outcome: () => readonly Told<U>[]): Focus<U> {
  let records: ReadonlySet<U> | undefined;
  const isAnswer = (unit: U): boolean => {
    records ??= new Set(answersOf(tree)?.all.map(({ record }) => record));
    return records.size > 0 && records.has(tree.recordOf(unit));
  };
  const placesIn = (text: string, unit: U): number[] => [
    ...tree.options.keep.flatMap((test) => test(text)?.start ?? []),
    ...((isAnswer(unit) && answersOf(tree)?.placesIn(text)) || []),
  ];
  const outcomeIn = (unit: U): OutcomePiece[] =>
    outcome().flatMap(({ piece, unit: own }) =>
      own === unit && (piece.isPinned || tree.options.maxLineChars === undefined) ? piece : [],
    );
  return { isAnswer, placesIn, outcomeIn, room: Infinity };
}

/** Each answer is fitted to a page of its own. */
function matchesOf<U extends Unit, T extends Tree<U>>(
  { tree, emptyPage }: Subject<U, T>,
  focus: Focus<U>,
): QueryMatches | undefined {
  const answers = answersOf(tree)?.all;
  if (!answers) return undefined;
  return {
    count: answers.length,
    unit(nth, width) {
      const answer = answers[nth] as Answer<U>;
      const page = emptyPage(width, focus);
      const plan: Plan<U, T> = [
        { offers: () => [{ units: tree.wholeOf(answer.record, width), width }], reason: 'query', isUnlimited: true },
        { offers: (_, selection) => inFull(tree, answer, selection), reason: 'query', isUnlimited: true },
      ];
      spend(plan, tree, { page, budget: width, room: Math.max(width, LEAST_ANSWER_CHARS) });
      return page.printAlone(answer.record);
    },
  };
}

/** However small a page is, an answer gets its names and a line. The page then folds it. */
const LEAST_ANSWER_CHARS = 300;

/** A failure that is gone may be fixed, or its test may not have run. So it is only "no longer printed". */
function changesSince(earlierIds: ReadonlySet<number>, ids: readonly number[], isCounted: boolean): string[] {
  const same = ids.filter((id) => earlierIds.has(id)).length;
  const gone = earlierIds.size - same;
  if (ids.length === 0) return present(gone > 0 && `${counted(gone, 'earlier failure')} no longer printed`);
  if (!isCounted) return [ids.length > same ? 'new errors' : 'no new failure'];
  return present(
    ids.length > same ? counted(ids.length - same, 'new failure') : 'no new failure',
    same > 0 && `${same} as before`,
    gone > 0 && `${gone} no longer printed`,
  );
}
