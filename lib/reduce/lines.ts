// Reads input as lines. Whether they are a log or a listing often shows only at the end, so they are read as a log
// first. A listing is then outlined from the text at hand, and only a long one is outlined as it streams by.
import { purposeOf } from './command/purpose.ts';
import { type ReduceOptions, type Reducer, type Reduction, SAMPLE_CHARS } from './contract.ts';
import { isLog, mayBeListing, mustBeListing } from './family.ts';
import { PART_STARTS, PartSplitter, type Place } from './listing/parts.ts';
import { ListingReader } from './listing/reader.ts';
import { ListingSelector } from './listing/selector.ts';
import { markupOf, type Shape, shapeOf } from './listing/shape.ts';
import { LogSelector } from './log/selector.ts';
import { Query } from './query/query.ts';
import type { RunnerRule } from './signals/rules/rule.ts';
import { RUNNERS } from './signals/rules/runners.ts';
import { mostAnswersIn } from './text/answers.ts';
import { Candidates } from './text/candidates.ts';
import { LineReduction, type Losses } from './text/fit.ts';
import type { Line, ScannedLine } from './text/line.ts';
import { linkLog } from './text/outline.ts';
import { createRarity } from './text/rarity.ts';
import { Scanner } from './text/scanner.ts';
import { LogSearch } from './text/search.ts';
import { findStamp, type Stamp } from './text/stamps.ts';
import type { Survey } from './text/survey.ts';
import { Templates } from './text/templates.ts';
import { asDisplayed, NUL_RUN } from './text/terminal.ts';

const JUDGED_CHARS = 65_536;
const JUDGED_LINES = 200;
export const HUGE_LINE_CHARS = 4000;

/** What the start of an input says about all of it. */
interface Start {
  readonly options: ReduceOptions;
  readonly query: Query | undefined;
  readonly stamp: Stamp | undefined;
  readonly rules: readonly RunnerRule[];
  readonly isRunnerLog: boolean;
  readonly shape: Shape | undefined;
  /** Where its long lines are split, if they are. */
  readonly partStarts?: RegExp;
  /** The first lines, as displayed. */
  lines(): string[];
}

export function createLineReducer(sample: string, options: ReduceOptions): Reducer {
  // A rotated log may start with more NULs than is judged.
  const text = (sample.includes('\0') ? sample.replace(NUL_RUN, '') : sample).slice(0, JUDGED_CHARS);
  const query = options.query === undefined ? undefined : new Query(options.query);
  const markup = options.family === 'log' ? undefined : markupOf(text);
  if (markup) {
    const lines = (): string[] => [text];
    return listingReducer({
      options,
      query,
      stamp: undefined,
      rules: [],
      isRunnerLog: false,
      shape: markup,
      partStarts: PART_STARTS[markup.kind],
      lines,
    });
  }

  const purpose = purposeOf(options.command);
  const rules = RUNNERS.filter(({ detect }) => detect.test(text));
  const stamp = findStamp(text.split('\n', JUDGED_LINES), rules.length > 0);
  const isRunnerLog = stamp?.isRunners === true || rules.length > 0;
  const lines = (): string[] => text.split('\n').map(asDisplayed);
  const isOpen = mayBeListing(options, purpose, isRunnerLog);
  const shape = isOpen ? shapeOf(lines(), purpose.kind) : undefined;
  const start = { options, query, stamp, rules, isRunnerLog, shape, lines };
  // In a few huge lines a query can only find its answer part by part.
  const hasHugeLines = query && isOpen && text.length > HUGE_LINE_CHARS * lines().length;
  if (hasHugeLines) return listingReducer({ ...start, shape: { kind: 'document' }, partStarts: PART_STARTS.text });
  if (mustBeListing(options, purpose, isRunnerLog)) return listingReducer(start);

  const candidates = new Candidates(options);
  const streamed = shape && sample.length >= SAMPLE_CHARS - 1 ? readerFor(start) : undefined;
  const search = query && new LogSearch(query, sample, mostAnswersIn(options.largestBudget));
  const pass = new Pass(start, (line) => {
    search?.add(line);
    candidates.add(line);
    streamed?.add(line);
  });
  return {
    push(piece) {
      search?.push(piece);
      pass.push(piece);
    },
    finish() {
      pass.finish();
      const found = search?.finish();
      const held = candidates.finish(found?.units.flatMap(({ unit }) => unit));
      const survey = pass.survey(held);
      if (isLog(survey, purpose, shape)) {
        linkLog(held);
        const missedFailures = candidates.failuresMissed > 0;
        // The times of a service's log are facts, and a CI runner's are not.
        const wantsTimes = !isRunnerLog && (purpose.kind === 'log' || /\s--timestamps\b/.test(options.command ?? ''));
        const losses = pass.losses(candidates.pinned, missedFailures, wantsTimes);
        return new LineReduction('log', survey, losses, () => new LogSelector(survey), found);
      }
      if (streamed) return listingOf(streamed, pass);
      const lacksSomething = held.length < survey.totalLines || stamp?.mayBeShown === false;
      if (lacksSomething && pass.chars === sample.length) {
        const again = listingReducer(start);
        again.push(sample);
        return again.finish();
      }
      const reader = readerFor(start);
      for (const line of held) reader.add(line);
      return listingOf(reader, pass, candidates.pinned);
    },
  };
}

/** For input that is known to be a listing. */
function listingReducer(start: Start): Reducer {
  const { partStarts, stamp, options } = start;
  const reader = readerFor(start);
  // `--drop` counts whole lines.
  const splitter = partStarts && options.drop.length === 0 ? new PartSplitter(partStarts) : undefined;
  let [places, linesBefore]: [Place[], number] = [[], 0];
  const pass = new Pass({ ...start, stamp: stamp && { ...stamp, mayBeShown: true } }, (line) =>
    reader.add(line, places[line.number - linesBefore - 1]),
  );
  const push = (text: string, isLast: boolean): void => {
    const split = splitter?.push(text, isLast);
    [places, linesBefore] = [split?.places ?? [], linesBefore + places.length];
    pass.push(split?.text ?? text);
  };
  return {
    push: (text) => push(text, false),
    finish() {
      push('', true);
      pass.finish(splitter?.lines);
      return listingOf(reader, pass);
    },
  };
}

function readerFor({ shape, lines, options, query }: Start): ListingReader {
  return new ListingReader(shape, lines(), options, query);
}

function listingOf(reader: ListingReader, pass: Pass, pinned?: number): Reduction {
  const listing = reader.finish();
  const survey = pass.survey(listing.entries);
  const losses = pass.losses(pinned ?? listing.pinned, false, true);
  return new LineReduction('listing', survey, losses, () => new ListingSelector(listing, survey), listing.found);
}

/** One pass over an input, which hands on each line and counts what it cannot. */
class Pass {
  readonly #start: Start;
  readonly #templates: Templates;
  readonly #scanner: Scanner;
  #totalLines = 0;
  chars = 0;

  constructor(start: Start, onLine: (line: ScannedLine) => void) {
    const { query } = start;
    this.#start = start;
    this.#templates = new Templates(start.rules);
    this.#scanner = new Scanner(
      start.options,
      this.#templates,
      start.stamp,
      onLine,
      query && ((text) => query.hitsIn(text)[0]?.start ?? -1),
    );
  }

  push(text: string): void {
    this.chars += text.length;
    this.#scanner.push(text);
  }

  /** `totalLines` is stated where the scanner was given parts of lines. */
  finish(totalLines?: number): void {
    this.#scanner.finish();
    this.#totalLines = totalLines ?? this.#scanner.lines;
  }

  survey<Held extends Line>(lines: readonly Held[]): Survey<Held> {
    const { options, isRunnerLog, stamp } = this.#start;
    let rarity: Survey['rarityOf'] | undefined;
    const rarityOf: Survey['rarityOf'] = (line) => {
      rarity ??= createRarity(this.#templates.all(), this.#scanner.lines);
      return rarity(line);
    };
    const isCiLog = isRunnerLog || stamp !== undefined;
    return { lines, totalLines: this.#totalLines, options, isRunnerLog, isCiLog, rarityOf };
  }

  losses(pinned: number, missedFailures: boolean, wantsTimes: boolean): Losses {
    const { stamp } = this.#start;
    const { dropped, removed } = this.#scanner;
    const tablesFilled = [
      missedFailures && 'failure table limit reached',
      this.#templates.isFull && 'pattern table limit reached',
    ].filter((table) => table !== false);
    const showsStamps = wantsTimes && stamp?.mayBeShown === true;
    return {
      chars: this.chars,
      dropped,
      removed,
      pinned,
      missedFailures,
      tablesFilled,
      hidesStamps: stamp !== undefined && !showsStamps,
    };
  }
}
