// Offers a log's single lines: the best by their scores, those that say something new, and those that close a hole.
import { firstOfEach, present, sumOf } from '../../../base/lists.ts';
import { memoized } from '../../../base/memo.ts';
import { passAfter } from '../../read/log/failures.ts';
import type { Log, LogFailure } from '../../read/log/index.ts';
import { isBlank, type LogLine, linesAbove, linesBelow } from '../../read/log/line.ts';
import { fileOf, introductionOf, withCompanions } from '../../read/log/parts.ts';
import type { Report } from '../../read/log/reports.ts';
import { ByWorth } from '../../select/choose.ts';
import type { Scorer, Selection } from '../../select/spend.ts';
import { GRADE } from '../../signals/grade.ts';
import { NOT_RUN, PROGRESS } from '../../signals/vocabulary.ts';
import type { Offer } from '../../tree.ts';
import { edgesOf } from '../edges.ts';
import { isLibraryFrame, isOrdinary, unwantedOf } from './noise.ts';
import { scoresOf } from './ranking.ts';
import { rowsOf } from './tables.ts';
import { wishesOf } from './wishes.ts';

/** The least score of an ordinary line that is shown apart from any other. A CI job's is spread over more lines. */
const LEAST_ALONE = { usual: 0.02, ofCiJob: 0.0005 };
/** Pricing is slow, and a line that is far down the list could hardly get its turn. */
const OFFERS = { least: 150, charsEach: 10 };
/** Added to each price, so that a very short line is not chosen for that alone. */
const BASE_CHARS = 10;
/** A line counts this much less for each similar one that is shown. */
const SIMILAR_DISCOUNT = 0.2;
/** Lines that say something new are a mere sample if they would take more than this many times the room. */
const MOST_NEW_PER_ROOM = 1.5;
/** Of errors that did no harm, of one report's frames, of the steps' scripts, of skipped tests, and of folders with a warning. */
const MOST_SHOWN = { asides: 2, frames: 12, scriptLines: 4, skips: 12, folders: 12 };
const RECORD_LINES = 6;
const HOLE = { lines: 2, chars: 80 };

const failuresByReport = memoized(({ failures }: Log) => new Map(failures.map((failure) => [failure.report, failure])));

/** The lines that have a score or a wish, each with the higher of the two, the highest first. */
const wantedOf = memoized((log: Log) => {
  const [scores, wishes] = [scoresOf(log), wishesOf(log)];
  return [...new Set([...scores.keys(), ...wishes.keys()])]
    .map((line) => ({ line, score: Math.max(scores.get(line) ?? 0, wishes.get(line)?.score ?? 0) }))
    .sort((a, b) => b.score - a.score);
});

/** The lines with at least this score, those that give most for their length first. */
export function bestLines(least: number, leastInCiJob: number = least): Scorer<LogLine, Log> {
  return function* (log, selection) {
    const bar = log.isCiLog ? leastInCiJob : least;
    const judge = judgeOf(log, selection);
    const wanted = wantedOf(log).filter(({ line, score }) => score >= bar && !selection.has(line));
    const offered = new Set(wanted.slice(0, OFFERS.least + selection.left / OFFERS.charsEach).map(({ line }) => line));
    const queue = new ByWorth(offered, (line) => {
      if (judge.scoreOf(line) < bar) return 0;
      const missing = selection.missing(judge.unitOf(line));
      return sumOf(missing, judge.scoreOf) / (BASE_CHARS + Math.max(0, selection.costOf(missing)));
    });
    for (const line of queue) {
      const units = judge.unitOf(line);
      yield { units, reason: wishesOf(log).get(line)?.reason ?? (judge.failureOf(line) && 'failure') };
      if (!selection.has(line)) continue;
      // A neighbour now needs no marker of its own, which makes it cheaper.
      const beside = units.flatMap(({ above, below }) => present(above, above?.above, below, below?.below));
      queue.add(beside.filter((next) => offered.has(next)));
    }
  };
}

/** Spare room goes to lines that say something new. A mere sample is shown only where nothing says how the run went. */
export function* newLines(log: Log, selection: Selection<LogLine>): Generator<Offer<LogLine>> {
  const { run, failures, start } = log;
  if (start.isRunnerLog) return;
  const judge = judgeOf(log, selection);
  const most = failures.length > 0 || run.tellsOutcome ? MOST_NEW_PER_ROOM * selection.left : Infinity;
  const lines: LogLine[] = [];
  let chars = 0;
  for (const line of log.lines) {
    if (run.isRoutine(line) || !isOrdinary(line, log) || isUnwanted(line, log) || judge.isShown(line)) continue;
    chars += line.text.length + 1;
    if (chars > most) return;
    lines.push(line);
  }
  const scores = scoresOf(log);
  for (const line of lines.sort((a, b) => (scores.get(b) ?? 0) - (scores.get(a) ?? 0) || b.number - a.number)) {
    if (!judge.isShown(line)) yield { units: judge.unitOf(line) };
  }
}

/** Tests that were skipped or are expected to fail, where they are few. The last lines, a summary, have the reasons whole. */
export function skipped({ lines }: Log, selection: Selection<LogLine>): Offer<LogLine>[] {
  const passes = lines.filter(({ template }) => template.kind === 'pass');
  const rare = passes.filter(({ template, body }) => template.group.count <= MOST_SHOWN.skips && NOT_RUN.test(body));
  const kept = firstOfEach(rare.reverse(), ({ template }) => template.group).slice(0, MOST_SHOWN.skips);
  return kept.flatMap((line) => (selection.has(line) ? [] : { units: [line] }));
}

/** In a failed run, a warning that is given for many files is shown for one in each of the top folders. */
export function warnedFolders({ lines, run }: Log): Offer<LogLine>[] {
  const warnings = lines.filter(
    (line) => line.template.grade === GRADE.warning && run.isRoutine(line) && run.hasFailedStatus,
  );
  const folderOf = (line: LogLine): string => `${line.template.group.id} ${fileOf(line).split(/[/\\]/, 1)}`;
  return firstOfEach(warnings.slice(0, 5000), folderOf)
    .slice(0, MOST_SHOWN.folders)
    .map((line) => ({ units: [line] }));
}

/** The first and last lines, where the caller said how many. */
export function statedEdges(log: Log, selection: Selection<LogLine>): Offer<LogLine>[] {
  const { headLines, tailLines } = log.options;
  const { head, tail } = edgesOf(log);
  const offersOf = (lines: readonly LogLine[], reason: string): Offer<LogLine>[] =>
    lines.map((line) => ({ units: judgeOf(log, selection).unitOf(line), reason }));
  return [
    ...offersOf(headLines === undefined ? [] : head, 'head'),
    ...offersOf(tailLines === undefined ? [] : tail, 'tail'),
  ];
}

/** A short line of a report between two kept ones costs little more than its marker, and reads far better. */
export function* holes(log: Log, selection: Selection<LogLine>): Generator<Offer<LogLine>> {
  const judge = judgeOf(log, selection);
  const shown = [...selection.shown.keys()].map(({ index }) => index).sort((a, b) => a - b);
  for (const [at, index] of [...shown, log.lines.length].entries()) {
    const first = (shown[at - 1] ?? -1) + 1;
    for (const hole of index - first <= HOLE.lines ? log.lines.slice(first, index) : []) {
      const isOfReport = log.owners[hole.index] !== undefined || isBlank(hole);
      const standsAlone = (): boolean => selection.missing(judge.unitOf(hole)).length === 1;
      if (isOfReport && hole.text.length < HOLE.chars && !isLibraryFrame(hole) && standsAlone())
        yield { units: [hole] };
    }
  }
}

const isUnwanted = (line: LogLine, log: Log): boolean =>
  unwantedOf(log).has(line) || rowsOf(log).has(line) || isLibraryFrame(line);

const judges = new WeakMap<Selection<LogLine>, Judge>();

function judgeOf(log: Log, selection: Selection<LogLine>): Judge {
  return judges.get(selection) ?? (judges.set(selection, new Judge(log, selection)).get(selection) as Judge);
}

/** What a line is worth, and what must come with it, given all that is shown so far. */
class Judge {
  readonly #log: Log;
  readonly #selection: Selection<LogLine>;
  readonly #ofText: (text: string) => number;
  readonly #ofGroup: (group: object) => number;
  readonly #frames: (owner: Report | undefined | false) => number;
  readonly #ofScript: (isScript: boolean) => number;
  readonly #asides = new Set<Report>();

  constructor(log: Log, selection: Selection<LogLine>) {
    const { owners } = log;
    this.#log = log;
    this.#selection = selection;
    this.#ofText = selection.tally(({ body }) => body.trim());
    this.#ofGroup = selection.tally<object>(({ template }) => template.group);
    this.#frames = selection.tally(({ template, index }) => template.kind === 'frame' && owners[index]);
    this.#ofScript = selection.tally(({ isScript }) => isScript);
    selection.tally(({ index }) => this.#isAside(owners[index]) && this.#asides.add(owners[index] as Report));
  }

  /** Whether the line is shown, or another with its text. */
  isShown(line: LogLine): boolean {
    return this.#ofText(line.body.trim()) > 0;
  }

  failureOf({ index }: LogLine): LogFailure | undefined {
    return failuresByReport(this.#log).get(this.#log.owners[index] as Report);
  }

  /** A line adds nothing if its text is shown already, and less with each similar one that is. */
  readonly scoreOf = (line: LogLine): number => {
    const isFailure = this.failureOf(line)?.message === line;
    if (isFailure ? this.#selection.has(line) : this.isShown(line)) return 0;
    const { group, kind } = line.template;
    const similar = group.fixedWords > 0 ? this.#ofGroup(group) : 0;
    const isFiller = this.#isFiller(line, similar);
    const score = isFiller ? 0 : (scoresOf(this.#log).get(line) ?? 0);
    const wished = isFiller && kind === 'frame' ? 0 : (wishesOf(this.#log).get(line)?.score ?? 0);
    const discount = 1 + SIMILAR_DISCOUNT * similar;
    return Math.max(score / discount, isFailure ? wished / discount : wished);
  };

  /** The line, with all that it may not be shown without. None if it may not be shown. */
  unitOf(line: LogLine): readonly LogLine[] {
    const { owners, standings } = this.#log;
    const owner = owners[line.index];
    const lines = withCompanions(line);
    if (!owner) {
      const surroundings = this.#surroundingsOf(line);
      return surroundings.length > 0 ? [...lines, ...surroundings] : [];
    }
    if (line.template.kind === 'frame') lines.push(...introductionOf(line, owner.block));
    const whole = this.#wholeFor(line);
    if (whole) return this.#selection.isAtLimit ? [] : [...whole, ...lines];
    if (line.below?.template.kind === 'frame' && line.below.parent === line && line.template.grade === 0) {
      if (this.#isFiller(line.below, 0)) return [];
      lines.push(line.below, ...introductionOf(line.below, owner.block));
    }
    const needsMessage = (line === owner.name || standings.get(owner) === 'repeat') && !owner.isMention;
    const passed = standings.get(owner) === 'harmless' && passAfter(owner);
    return present(...owner.headings, ...(needsMessage ? withCompanions(owner.message) : []), ...lines, passed);
  }

  /** Any detail of a failure comes only with the whole of it. */
  #wholeFor(line: LogLine): readonly LogLine[] | undefined {
    const whole = this.failureOf(line)?.whole();
    return whole?.every(this.#selection.has) ? undefined : whole;
  }

  /** A line outside any report still needs its record or its failure's banner, and a banner needs its first line. */
  #surroundingsOf(line: LogLine): LogLine[] {
    const { banner, parent } = line;
    const above = banner && this.failureOf(banner) ? [banner] : [];
    let outermost = parent;
    while (outermost?.parent) outermost = outermost.parent;
    if (parent?.template.kind === 'entry' || !this.#log.isCiLog) above.push(...present(outermost, parent));
    if (!this.#log.isCiLog) above.push(...this.#startOfRecord(line));
    const first = linesBelow(line, 3).find((next) => !isBlank(next));
    if (!first || (first.parent !== line && first.banner !== line)) return [...above, line];
    const whole = this.#wholeFor(first);
    if (whole) return [...above, line, ...whole];
    return this.#isFiller(first, this.#ofGroup(first.template.group)) ? [] : [...above, line, first];
  }

  /** A short paragraph with a line that many others have is a record, and its first line says which. */
  #startOfRecord(line: LogLine): LogLine[] {
    const [above, below] = [linesAbove(line, RECORD_LINES), linesBelow(line, RECORD_LINES)];
    const [start, end] = [above.findIndex(isBlank), below.findIndex(isBlank)];
    const isRecord =
      start > 0 && end >= 0 && [...above.slice(0, start), ...below.slice(0, end)].some(this.#log.run.isRoutine);
    return isRecord ? [above[start - 1] as LogLine] : [];
  }

  /** The model would fill any budget. These lines are not worth spare room, whatever it thinks of them. */
  #isFiller(line: LogLine, similar: number): boolean {
    const { kind, grade } = line.template;
    const { owners, standings, run } = this.#log;
    const owner = owners[line.index];
    const standing = owner && standings.get(owner);
    if (isUnwanted(line, this.#log) || line.number >= run.cleanUp) return true;
    if (kind === 'frame') return this.#frames(owner) >= MOST_SHOWN.frames;
    if (kind === 'pass') return line.below?.template.role !== 'verdict';
    if (line.isScript) return this.#ofScript(true) >= MOST_SHOWN.scriptLines;
    if (grade === 0 && (PROGRESS.test(line.body) || this.#isFragment(line))) return true;
    if (standing === 'warning' || standing === 'follow-on') return similar > 0;
    if (this.#isAside(owner)) return this.#asides.size >= MOST_SHOWN.asides && !this.#asides.has(owner as Report);
    return grade === 0 && (kind !== 'value' || !owner) && run.isRoutine(line) && similar > 0;
  }

  #isAside(owner: Report | undefined): boolean {
    const standing = owner && this.#log.standings.get(owner);
    return standing === 'harmless' || standing === 'elsewhere';
  }

  /** An ordinary line that is no likely explanation reads as a fragment, unless it continues what is shown. */
  #isFragment(line: LogLine): boolean {
    const { kind } = line.template;
    const least = this.#log.isCiLog ? LEAST_ALONE.ofCiJob : LEAST_ALONE.usual;
    if ((kind !== 'plain' && kind !== 'source') || (scoresOf(this.#log).get(line) ?? 0) >= least) return false;
    const nearest = [linesAbove(line, 2), linesBelow(line, 2)].map((side) => side.find((next) => !isBlank(next)));
    return !nearest.some(this.#selection.has);
  }
}
