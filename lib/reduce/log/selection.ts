import { choose } from '../../budget/choose.ts';
import { ANNOUNCEMENT, PROGRESS } from '../signals/vocabulary.ts';
import type { Excerpt } from '../text/excerpt.ts';
import { inOrder, isBlank, type LogLine, linesAbove, linesBelow } from '../text/line.ts';
import { edgesOf } from '../text/survey.ts';
import type { Group } from '../text/templates.ts';
import { isLibraryFrame, limitedRemarksOf, newLinesOf, quotedDocstringsOf, type Wish, wishesOf } from './extras.ts';
import { passAfter } from './failures.ts';
import type { Report } from './reports.ts';
import type { RankedFailure, ScoredLog } from './scored.ts';
import type { Table } from './tables.ts';
import { briefOf, introductionOf, wholeOf, withCompanions } from './units.ts';

/** So many failures come whole before the others are named, in about this share of the budget. */
const TOP = { failures: 10, share: 0.5 };
/** The most of the budget that is kept for names while new failures, or lines that the model is sure of, are chosen. */
const NAMES_SHARE = { besideNew: 0.5, besideSure: 0.25 };
/** The least score of the lines that go before more whole failures, before tables, and into what room is left. */
const LEAST_SCORE = { sure: 0.03, likely: 0.002, spare: 0.0005, spareOfCiJob: 0.0001 };
/** The least score of an ordinary line that is shown apart from any other. A CI job's is spread over more lines. */
const LEAST_ALONE = { usual: 0.02, ofCiJob: 0.0005 };
const OFFERS = { least: 150, charsEach: 10 };
/** No line that says anything fits in less. */
const LEAST_ROOM = 8;
/** Added to each price, so that a very short line is not chosen for that alone. */
const BASE_CHARS = 10;
/** A line counts this much less for each similar one that is shown. */
const SIMILAR_DISCOUNT = 0.2;
/** Lines that say something new are a mere sample if they would take more than this many times the room. */
const MOST_NEW_PER_ROOM = 1.5;
/** So many errors that did no harm are shown, at most. */
const MAX_ASIDES = 2;
const MAX_FRAMES = 12;
const MAX_SCRIPT_LINES = 4;
const MAX_HOLE_CHARS = 80;

/** One choice of a log's lines, for one budget. */
export class Selection {
  readonly #log: ScoredLog;
  readonly #excerpt: Excerpt;
  readonly #failures: ReadonlyMap<Report, RankedFailure>;
  readonly #wishes: ReadonlyMap<LogLine, Wish>;
  /** The lines that have a score or a wish, the highest first. */
  readonly #wanted: readonly LogLine[];
  readonly #wholes = new Map<Report, readonly LogLine[]>();
  readonly #shownWhole = new Set<Report>();
  readonly #shownTexts = new Set<string>();
  readonly #shownOfGroup = new Map<Group, number>();
  readonly #shownFrames = new Map<Report | undefined, number>();
  readonly #shownAsides = new Set<Report>();
  readonly #unwanted: ReadonlySet<LogLine>;
  readonly #tables: readonly Table[];
  readonly #shown: LogLine[] = [];
  #left: number;
  /** How many failures may be whole at this step. */
  #mostWhole: number;

  constructor(log: ScoredLog, tables: readonly Table[], excerpt: Excerpt, room: number) {
    this.#log = log;
    this.#excerpt = excerpt;
    this.#left = room;
    this.#mostWhole = log.survey.options.errorLines;
    this.#failures = new Map(log.ranked.map((failure) => [failure.report, failure]));
    this.#wishes = wishesOf(log);
    this.#wanted = [...new Set([...log.scores.keys(), ...this.#wishes.keys()])]
      .map((line) => ({ line, score: this.#rawScoreOf(line) }))
      .sort((a, b) => b.score - a.score)
      .map(({ line }) => line);
    this.#tables = tables;
    this.#unwanted = new Set([
      ...limitedRemarksOf(log),
      ...quotedDocstringsOf(log),
      ...(log.survey.isCiLog ? [] : this.#tables.flatMap(({ rows }) => rows)),
    ]);
  }

  /** Fills the excerpt, and returns how many failures it does not even name. */
  fill(newFailures: ReadonlySet<RankedFailure>): number {
    const { ranked, run, survey } = this.#log;
    const { errorLines } = survey.options;
    const room = this.#left;
    const likely = [...newFailures, ...ranked.filter((failure) => failure.isLikely && !newFailures.has(failure))];

    const [top] = likely;
    if (top && !this.#addWhole(top.report) && !this.#addMessage(top.report)) return this.#unnamed().length;
    this.#besideNames(likely, room * NAMES_SHARE.besideNew, () => {
      for (const { report } of newFailures) this.#addWhole(report);
    });
    if (run.verdict && survey.options.exitCode === undefined) this.#add([run.verdict], 'verdict');
    this.#mostWhole = Math.min(errorLines, TOP.failures);
    // A CI job has the totals of many steps, which may be less telling than its surest lines.
    if (!survey.isCiLog) this.#addClosingTotals();
    this.#besideNames(likely, room * NAMES_SHARE.besideSure, () => this.#addBest(LEAST_SCORE.sure));
    this.#addClosingTotals();
    this.#addTopFailures(likely, room * TOP.share - (room - this.#left));
    this.#mostWhole = errorLines;
    this.#withFreedRoom(() => this.#addNames(likely));
    this.#addTopFailures(likely, this.#left);
    this.#addStatedEdges();
    this.#withFreedRoom(() => {
      this.#addBest(LEAST_SCORE.likely);
      this.#addTables();
      this.#addBest(survey.isCiLog ? LEAST_SCORE.spareOfCiJob : LEAST_SCORE.spare);
      this.#addWhatIsNew();
      this.#fillHoles();
    });
    return this.#unnamed().length;
  }

  /** Runs a step, and keeps from it the room that the names of the failed tests need, up to `most`. */
  #besideNames(likely: readonly RankedFailure[], most: number, step: () => void): void {
    const tests = likely.filter(({ testName }) => testName.length > 0);
    const reserved = Math.min(this.#left, this.#costOfNames(tests), Math.floor(most));
    this.#left -= reserved;
    step();
    this.#left += reserved;
  }

  /** Runs a step, and runs it again for as long as moving shared prefixes into markers makes room. */
  #withFreedRoom(step: () => void): void {
    for (let freed = 1; freed > 0; this.#left += freed) {
      step();
      freed = this.#excerpt.compact();
    }
  }

  /** Whole, up to ten: within their share of the budget, and beyond it while the names of the rest still fit. */
  #addTopFailures(likely: readonly RankedFailure[], share: number): void {
    const reserve = this.#left - share;
    for (const { report } of likely.slice(0, 2 * TOP.failures)) {
      if (this.#shownWhole.size >= TOP.failures) return;
      if (this.#shownWhole.has(report)) continue;
      const after = this.#left - this.#cost(this.#wholeOf(report));
      if (after < 0) continue;
      if (after >= reserve || after >= this.#costOfNames(likely)) this.#addWhole(report);
    }
  }

  /** Every failed test once, and of other failures the first of each sort, which carries the count of its like. */
  #addNames(likely: readonly RankedFailure[]): void {
    // A runner's summary names a test as it can be run again, and often says why it failed.
    const unnamed = this.#toName(likely);
    const summaries = unnamed.map((failure) => summaryOf(failure) ?? nameOf(failure));
    const fitsAll = this.#cost(summaries.flat()) <= this.#left;
    for (const [at, failure] of unnamed.entries()) {
      const summary = summaries[at] as readonly LogLine[];
      const isCheaper = !fitsAll && this.#cost(nameOf(failure)) < this.#cost(summary);
      // A failure with no name but its message is whole once that is shown.
      if (failure.testName.length === 0 && this.#isAtLimit()) continue;
      this.#add(isCheaper ? nameOf(failure) : summary, 'name');
      if (this.#missing(this.#wholeOf(failure.report)).length === 0) this.#shownWhole.add(failure.report);
    }
  }

  #toName(likely: readonly RankedFailure[]): RankedFailure[] {
    const taken = new Set<Group | LogLine>(this.#shownOfGroup.keys());
    const wanted = likely.filter((failure) => {
      const { group } = failure.report.message.template;
      const key = failure.testName.at(-1) ?? group;
      if (this.#isNamed(failure) || taken.has(key)) return false;
      taken.add(group).add(key);
      return true;
    });
    // No name is shorter than this, so no more could fit.
    return wanted.slice(0, Math.ceil(this.#left / 8));
  }

  #costOfNames(likely: readonly RankedFailure[]): number {
    return this.#cost(this.#toName(likely).flatMap(nameOf));
  }

  #isNamed({ report, repeats, testName }: RankedFailure): boolean {
    const has = (line: LogLine | undefined): boolean => line !== undefined && this.#excerpt.has(line);
    if (has(report.message) || has(testName.at(-1))) return true;
    return repeats.some((repeat) => has(repeat.message) || (repeat.isMention && has(repeat.name)));
  }

  #unnamed(): RankedFailure[] {
    return this.#log.ranked.filter((failure) => !this.#isNamed(failure));
  }

  #addClosingTotals(): void {
    const failing = [...this.#wishes].filter(([{ template }, { reason }]) => reason === 'totals' && template.grade > 0);
    for (const [line] of failing.slice(0, 1)) this.#add([line], 'totals');
  }

  #addStatedEdges(): void {
    const { head, tail } = edgesOf(this.#log.survey);
    const { headLines, tailLines } = this.#log.survey.options;
    if (headLines !== undefined) for (const line of head) this.#add(this.#unitOf(line), 'head');
    if (tailLines !== undefined) for (const line of tail) this.#add(this.#unitOf(line), 'tail');
  }

  /** Adds the lines with at least this score, those that give most for their length first. */
  #addBest(least: number): void {
    if (this.#left < LEAST_ROOM) return;
    // Pricing is slow, and a line that is far down the list could hardly get its turn.
    const wanted = this.#wanted.filter((line) => this.#rawScoreOf(line) >= least && !this.#excerpt.has(line));
    const offered = new Set(wanted.slice(0, OFFERS.least + Math.ceil(this.#left / OFFERS.charsEach)));
    choose(offered, this.#left, {
      cost: (line) => this.#cost(this.#unitOf(line)),
      worth: (line) => {
        if (this.#scoreOf(line) < least) return 0;
        const unit = this.#missing(this.#unitOf(line));
        const score = unit.reduce((sum, part) => sum + this.#scoreOf(part), 0);
        return score / (BASE_CHARS + Math.max(0, this.#excerpt.costOf(unit)));
      },
      keep: (line) => {
        const unit = this.#unitOf(line);
        const wish = this.#wishes.get(line);
        const owner = this.#log.owners[line.index];
        if (owner && this.#bringsWhole(owner)) this.#addWhole(owner);
        this.#add(unit, wish?.reason ?? (owner && this.#failures.has(owner) ? 'failure' : 'context'));
        // A neighbour now needs no marker of its own, which makes it cheaper.
        const beside = unit.flatMap(({ above, below }) => [above, above?.above, below, below?.below]);
        return beside.filter((next): next is LogLine => next !== undefined && offered.has(next));
      },
    });
  }

  #rawScoreOf(line: LogLine): number {
    return Math.max(this.#log.scores.get(line) ?? 0, this.#wishes.get(line)?.score ?? 0);
  }

  /** A line adds nothing if its text is shown already, and less with each similar one that is. */
  #scoreOf(line: LogLine): number {
    const owner = this.#log.owners[line.index];
    const isNewFailure = owner?.message === line && this.#failures.has(owner);
    if (this.#excerpt.has(line) || (!isNewFailure && this.#shownTexts.has(line.body.trim()))) return 0;
    const { group } = line.template;
    const similar = group.fixedWords > 0 ? (this.#shownOfGroup.get(group) ?? 0) : 0;
    const isFiller = this.#isFiller(line, similar);
    const score = isFiller ? 0 : (this.#log.scores.get(line) ?? 0);
    const wished = isFiller && line.template.kind === 'frame' ? 0 : (this.#wishes.get(line)?.score ?? 0);
    const discount = 1 + SIMILAR_DISCOUNT * similar;
    return Math.max(score / discount, isNewFailure ? wished / discount : wished);
  }

  /** The model would fill any budget. These lines are not worth spare room, whatever it thinks of them. */
  #isFiller(line: LogLine, similar: number): boolean {
    const { kind, grade } = line.template;
    const { owners, standings, run } = this.#log;
    const owner = owners[line.index];
    const standing = owner && standings.get(owner);
    if (this.#unwanted.has(line) || isLibraryFrame(line) || line.number >= run.cleanUp) return true;
    if (kind === 'frame') return (this.#shownFrames.get(owner) ?? 0) >= MAX_FRAMES;
    if (kind === 'pass') return line.below?.template.role !== 'verdict';
    if (line.isScript) return this.#shown.filter(({ isScript }) => isScript).length >= MAX_SCRIPT_LINES;
    if (grade === 0 && (PROGRESS.test(line.body) || this.#isFragment(line))) return true;
    if (standing === 'warning' || standing === 'follow-on') return similar > 0;
    if (standing === 'harmless' || standing === 'elsewhere')
      return this.#shownAsides.size >= MAX_ASIDES && !this.#shownAsides.has(owner as Report);
    return grade === 0 && (kind !== 'value' || !owner) && run.isRoutine(line) && similar > 0;
  }

  /** An ordinary line that is no likely explanation reads as a fragment, unless it continues what is shown. */
  #isFragment(line: LogLine): boolean {
    const { kind } = line.template;
    const least = this.#log.survey.isCiLog ? LEAST_ALONE.ofCiJob : LEAST_ALONE.usual;
    if ((kind !== 'plain' && kind !== 'source') || (this.#log.scores.get(line) ?? 0) >= least) return false;
    const nearest = [linesAbove(line, 2), linesBelow(line, 2)].map((side) => side.find((next) => !isBlank(next)));
    return !nearest.some((next) => next && this.#excerpt.has(next));
  }

  /** Every table's head and total, and then their rows by turns. */
  #addTables(): void {
    const shown = this.#tables.filter(({ frame }) => this.#add(frame, 'report'));
    // Rows that stand together need no markers between them, so all may fit where most would not.
    const partial = shown.filter(({ rows }) => !this.#add(rows, 'report'));
    for (let nth = 0, isAdding = true; isAdding; nth += 1) {
      const added = partial.filter(({ rows }) => nth < rows.length && this.#add(rows.slice(nth, nth + 1), 'report'));
      isAdding = added.length > 0;
    }
  }

  /** A short line between two kept ones costs little more than its marker, and reads far better. */
  #fillHoles(): void {
    const holes = this.#shown
      .flatMap((line) => this.#excerpt.holesBeside(line))
      .map(({ index }) => this.#log.survey.lines[index] as LogLine);
    for (const hole of holes) {
      const isOfReport = this.#log.owners[hole.index] !== undefined || isBlank(hole);
      if (
        isOfReport &&
        hole.text.length < MAX_HOLE_CHARS &&
        !isLibraryFrame(hole) &&
        this.#missing(this.#unitOf(hole)).length === 1
      )
        this.#add([hole], 'context');
    }
  }

  /** Spare room goes to lines that say something new. A mere sample is shown only where nothing says how the run went. */
  #addWhatIsNew(): void {
    const lines = newLinesOf(this.#log).filter(
      (line) => !this.#unwanted.has(line) && !this.#excerpt.has(line) && !this.#shownTexts.has(line.body.trim()),
    );
    const chars = lines.reduce((sum, { text }) => sum + text.length + 1, 0);
    if (chars > MOST_NEW_PER_ROOM * this.#left && (this.#failures.size > 0 || this.#log.run.tellsOutcome)) return;
    const { scores } = this.#log;
    for (const line of lines.toSorted((a, b) => (scores.get(b) ?? 0) - (scores.get(a) ?? 0) || b.number - a.number)) {
      const owner = this.#log.owners[line.index];
      if (owner && this.#bringsWhole(owner) && !this.#addWhole(owner)) continue;
      if (!this.#shownTexts.has(line.body.trim())) this.#add(this.#unitOf(line), 'new');
    }
  }

  /** The line, with all that it may not be shown without. None if it may not be shown. */
  #unitOf(line: LogLine): readonly LogLine[] {
    const owner = this.#log.owners[line.index];
    const lines = withCompanions(line);
    if (!owner) {
      const surroundings = this.#surroundingsOf(line);
      return surroundings.length > 0 ? [...lines, ...surroundings] : [];
    }
    if (line.template.kind === 'frame') lines.push(...introductionOf(line, owner.block));
    if (this.#bringsWhole(owner)) return this.#isAtLimit() ? [] : [...this.#wholeOf(owner), ...lines];
    const passed = this.#log.standings.get(owner) === 'harmless' ? passAfter(owner) : undefined;
    if (line.below?.template.kind === 'frame' && line.below.parent === line && line.template.grade === 0) {
      if (this.#isFiller(line.below, 0)) return [];
      lines.push(line.below, ...introductionOf(line.below, owner.block));
    }
    const name = owner.name ? [owner.name] : [];
    const needsMessage = line === owner.name || this.#log.standings.get(owner) === 'repeat';
    const message = needsMessage && !owner.isMention ? withCompanions(owner.message) : [];
    return [...owner.headings, ...name, ...message, ...lines, ...(passed ? [passed] : [])];
  }

  /** A line outside any report still needs its record or its failure's banner, and a banner needs its first line. */
  #surroundingsOf(line: LogLine): LogLine[] {
    const governing = line.banner && this.#log.owners[line.banner.index];
    const first = linesBelow(line, 3).find((next) => !isBlank(next));
    const above = line.banner && governing && this.#failures.has(governing) ? [line.banner] : [];
    if (line.parent?.template.kind === 'entry' || !this.#log.survey.isCiLog) above.push(...parentsOf(line));
    if (!first || (first.parent !== line && first.banner !== line)) return [...above, line];
    const owner = this.#log.owners[first.index];
    if (owner && this.#bringsWhole(owner)) return [...above, line, ...this.#wholeOf(owner)];
    return this.#isFiller(first, this.#shownOfGroup.get(first.template.group) ?? 0) ? [] : [...above, line, first];
  }

  /** Any detail of a failure comes only with the whole of it. */
  #bringsWhole(owner: Report): boolean {
    return this.#failures.has(owner) && !this.#shownWhole.has(owner);
  }

  #isAtLimit(): boolean {
    return this.#shownWhole.size >= this.#mostWhole;
  }

  #wholeOf(report: Report): readonly LogLine[] {
    const whole = this.#wholes.get(report) ?? [...wholeOf(report), ...(outcomeOf(this.#failures.get(report)) ?? [])];
    this.#wholes.set(report, whole);
    return whole;
  }

  #addWhole(report: Report): boolean {
    if (this.#shownWhole.has(report)) return true;
    if (this.#isAtLimit() || !this.#add(this.#wholeOf(report), 'failure')) return false;
    this.#shownWhole.add(report);
    return true;
  }

  /** For a budget too small for the whole: the message with its name, or else alone. */
  #addMessage({ name, message }: Report): boolean {
    return (
      this.#isAtLimit() ||
      (name !== undefined && this.#add([name, message], 'failure')) ||
      this.#add([message], 'failure')
    );
  }

  #missing(lines: readonly LogLine[]): readonly LogLine[] {
    return inOrder(lines.filter((line) => !this.#excerpt.has(line)));
  }

  #cost(lines: readonly LogLine[]): number {
    return this.#excerpt.costOf(this.#missing(lines));
  }

  /** Adds all of the lines if they fit, and else none. */
  #add(lines: readonly LogLine[], reason: string): boolean {
    const missing = this.#missing(lines);
    const cost = this.#excerpt.costOf(missing);
    if (cost > this.#left) return false;
    this.#left -= cost;
    for (const line of missing) {
      const { group } = line.template;
      this.#excerpt.add(line, reason);
      this.#shown.push(line);
      const owner = this.#log.owners[line.index];
      const standing = owner && this.#log.standings.get(owner);
      if (owner && (standing === 'harmless' || standing === 'elsewhere')) this.#shownAsides.add(owner);
      if (line.template.kind === 'frame') this.#shownFrames.set(owner, (this.#shownFrames.get(owner) ?? 0) + 1);
      this.#shownTexts.add(line.body.trim());
      this.#shownOfGroup.set(group, (this.#shownOfGroup.get(group) ?? 0) + 1);
    }
    return true;
  }
}

function nameOf(failure: RankedFailure): readonly LogLine[] {
  return outcomeOf(failure) ?? (failure.testName.length > 0 ? failure.testName : briefOf(failure.report));
}

/** A test that passes is announced too, so an announced one is shown with the line that says it failed. */
function outcomeOf(failure: RankedFailure | undefined): readonly LogLine[] | undefined {
  const name = failure?.testName.at(-1);
  return failure && name && ANNOUNCEMENT.test(name.body) ? summaryOf(failure) : undefined;
}

function summaryOf({ repeats }: RankedFailure): readonly LogLine[] | undefined {
  const mention = repeats.findLast(({ isMention }) => isMention);
  return mention && [mention.block.lead];
}

/** The line that heads this one by indentation, and the outermost that does. */
function parentsOf({ parent }: LogLine): LogLine[] {
  let outermost = parent;
  while (outermost?.parent) outermost = outermost.parent;
  return parent && outermost ? [outermost, parent] : [];
}
