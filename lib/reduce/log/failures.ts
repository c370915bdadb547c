import { LEADING_PLACE, LOG_ENTRY } from '../judge/vocabulary.ts';
import type { Line } from '../lines/line.ts';
import type { Group } from '../lines/templates.ts';
import { WEIGHTS } from '../weights.ts';
import { type Block, findBlocks, isStrong } from './blocks.ts';
import { coreOf, isOwnPlace, messageOf } from './core.ts';
import { NameIndex } from './echoes.ts';
import { adoptLeadIns, headingsOf } from './headings.ts';
import { isExitStatus, phaseOf, type Verdict } from './phases.ts';

/** A block as the selector sees it: chosen as one unit, or not at all. */
export interface Failure {
  readonly block: Block;
  readonly message: Line;
  readonly headings: readonly Line[];
  /** In order: the headings and the block's core. */
  readonly unit: readonly Line[];
  /** Named by a title or caption, or by its own place: a test or a diagnostic, and no stray log line. */
  readonly isNamed: boolean;
  grade: number;
  worth: number;
  /** The fuller report of the same test, of which this is only a mention. */
  echoOf: Failure | undefined;
  /** The earlier failure that reads exactly the same. */
  repeatOf: Failure | undefined;
  /** The first failure with a similar message. */
  similarTo: Failure | undefined;
  /** It is one of the run's distinct failures, and not a warning, a mention, a repeat or a harmless error. */
  counts: boolean;
}

/** What sorts of failure a run has. An error is taken for harmless only beside a clearer one. */
interface Company {
  readonly hasNamed: boolean;
  readonly hasTitled: boolean;
  /** The reports that a list of failed tests names. */
  readonly mentioned: ReadonlySet<Failure | undefined>;
}

export interface RunFacts {
  readonly verdict: Verdict | undefined;
  /** Nothing but stray lines says that it failed, and its totals or status say that it did not. */
  readonly isGreen: boolean;
  readonly hasFailedStatus: boolean;
  isRoutine(line: Line): boolean;
}

const { grade: GRADE, block: FACTOR } = WEIGHTS;
const OWN_TIME = /^\W{0,2}[\d-/]{0,10}[T ]?\d\d:\d\d:[\d.,Z+:]{2,20}/;

/** A failed test's name and no more, as in a runner's progress or summary. */
export const isMention = ({ block }: Failure): boolean =>
  block.lead.template.kind === 'title' && block.lines.length <= 2 && !block.message;

export const inOrder = (lines: Iterable<Line>): Line[] => [...new Set(lines)].sort((a, b) => a.number - b.number);

export function findFailures(lines: readonly Line[], run: RunFacts): Failure[] {
  const blocks = findBlocks(lines, run.isRoutine);
  const leadIns = adoptLeadIns(blocks, lines);
  const failures = blocks.map((block) => describe(block, leadIns.get(block) ?? [], lines));
  linkEchoes(failures);
  linkRepeats(failures);

  const headings = new Set(failures.flatMap((failure) => (failure.grade >= GRADE.placed ? failure.headings : [])));
  const strong = failures.filter(({ grade }) => grade >= GRADE.report);
  const others = {
    hasNamed: strong.some(({ isNamed }) => isNamed),
    hasTitled: strong.some(({ block }) => block.lead.template.kind === 'title'),
    mentioned: new Set(failures.map(({ echoOf }) => echoOf)),
  };
  const topGrade = failures.reduce(
    (top, { grade, message }) => (isExitStatus(message) ? top : Math.max(top, grade)),
    0,
  );
  // A linter's findings have no failure word; they are the failures when the run failed and nothing else did.
  const countedGrade = run.hasFailedStatus && topGrade < GRADE.report ? GRADE.placed : GRADE.report;
  for (const failure of failures) {
    const { block, message, grade, echoOf, repeatOf } = failure;
    const harm = harmOf(failure, lines, run, others);
    const phase = phaseOf(message, run.verdict);
    const isOnlyHeading = !block.message && headings.has(block.lead);
    const isStatus = isExitStatus(message) && block.lines.length === 1;
    failure.worth = grade * harm * phase * (echoOf ? FACTOR.echo : 1) * (isStatus ? FACTOR.exitStatus : 1);
    if (grade < GRADE.placed && topGrade >= GRADE.report) failure.worth *= FACTOR.warningBesideFailures;
    const isDistinct =
      !echoOf && !repeatOf && !isOnlyHeading && !isStatus && message.template.group.fixedWords + block.lines.length > 0;
    failure.counts =
      grade >= countedGrade && isDistinct && !run.isGreen && harm > FACTOR.loggedBesideNamed && phase > 0.4;
  }
  preferFirsts(failures);
  return failures;
}

function describe(block: Block, leadIn: readonly Line[], lines: readonly Line[]): Failure {
  const message = messageOf(block);
  const headings = inOrder([...headingsOf(block), ...leadIn]);
  const unit = inOrder([...headings, ...coreOf(block, lines)]);
  const isTitled = block.lead.template.kind === 'title' || block.caption !== undefined;
  const isNamed =
    (isTitled && block.grade >= GRADE.report) ||
    LEADING_PLACE.test(message.text) ||
    (isStrong(message) && !LOG_ENTRY.test(block.lead.text) && unit.some(isOwnPlace));
  // Trouble that has a heading of its own and a place in the project is a failed check, whatever its words.
  const isReport =
    block.grade >= GRADE.trouble &&
    (isTitled || headings.length > 0 || block.lines[1]?.template.kind === 'frame') &&
    block.lines.some(isOwnPlace);
  const grade = isReport ? Math.max(block.grade, GRADE.label) : block.grade;
  return {
    block,
    message,
    headings,
    unit,
    isNamed: isNamed || isReport,
    grade,
    worth: 0,
    echoOf: undefined,
    repeatOf: undefined,
    similarTo: undefined,
    counts: false,
  };
}

/** The factor for errors that a run prints and survives. */
function harmOf(failure: Failure, lines: readonly Line[], run: RunFacts, others: Company): number {
  const { block, headings, isNamed, grade, message } = failure;
  if (grade < GRADE.placed || message.template.role === 'verdict' || others.mentioned.has(failure)) return 1;
  if (others.hasTitled && isNoteOfUnlistedTest(failure)) return FACTOR.ofPassingTest;
  if ((isNamed ? others.hasTitled : others.hasNamed) && belongsToPassingTest(block, headings, lines))
    return FACTOR.ofPassingTest;
  const routine = grade < GRADE.report && run.isRoutine(message) ? FACTOR.routineTrouble : 1;
  if (run.isGreen) return routine * FACTOR.inGreenRun;
  if (!others.hasNamed || isNamed) return routine;
  if (grade < GRADE.report) return routine * FACTOR.troubleBesideNamed;
  return LOG_ENTRY.test(block.lead.text) ? FACTOR.loggedBesideNamed : FACTOR.untitled;
}

/** Trouble in prose under a test's name, when the runner names its failed tests and this is none of them. */
function isNoteOfUnlistedTest({ block, headings }: Failure): boolean {
  return (
    block.grade < GRADE.label &&
    !block.caption &&
    headings.length > 0 &&
    headings.every(({ template }) => template.kind === 'plain')
  );
}

/** It stands under a passed test's name, or unnamed right before one. */
function belongsToPassingTest(block: Block, headings: readonly Line[], lines: readonly Line[]): boolean {
  const { caption, lead } = block;
  if (lead.template.kind === 'title' || LEADING_PLACE.test(lead.text)) return false;
  if (headings.some(({ template }) => template.kind === 'pass')) return true;
  const last = block.lines.at(-1) ?? lead;
  const next = lines.slice(last.index + 1, last.index + 3).find(({ template }) => template.kind !== 'blank');
  return !caption && next?.template.kind === 'pass' && next.number - last.number <= 2;
}

/** Of similar failures the first is the likeliest cause. It takes the best worth of them all, wherever that one stood. */
function preferFirsts(failures: readonly Failure[]): void {
  const firsts = new Map<Group, Failure>();
  for (const failure of failures) {
    const { group } = failure.message.template;
    const first = firsts.get(group);
    if (failure.repeatOf)
      failure.repeatOf.worth = Math.max(
        failure.repeatOf.worth,
        failure.worth * (failure.repeatOf.similarTo ? FACTOR.later : 1),
      );
    if (!first || group.fixedWords === 0 || (failure.counts && !first.counts && !first.echoOf)) {
      firsts.set(group, failure);
      continue;
    }
    failure.similarTo = first;
    first.worth = Math.max(first.worth, failure.worth);
    failure.worth *= FACTOR.later;
  }
}

function linkEchoes(failures: readonly Failure[]): void {
  const reports = new NameIndex<Failure>();

  const mentions = failures.filter(isMention);
  if (mentions.length === 0) return;
  for (const failure of failures) {
    const { block, headings, grade } = failure;
    const name = block.lead.template.kind === 'title' ? block.lead : (block.caption ?? headings.at(-1));
    if (name && grade >= GRADE.trouble && !isMention(failure)) reports.add(name, failure);
  }
  // The last mention is the runner's summary, which says more than the progress line did.
  for (const mention of mentions.toReversed()) {
    mention.echoOf = reports.find(mention.block.lead);
    if (!mention.echoOf) reports.add(mention.block.lead, mention);
  }
}

function linkRepeats(failures: readonly Failure[]): void {
  const firsts = new Map<string, Failure>();
  for (const failure of failures) {
    const { message, block, headings, unit } = failure;
    const telling =
      block.lead.template.kind === 'title' || block.caption
        ? unit
        : [...headings.slice(-1), ...block.lines.filter((line) => unit.includes(line))];
    const key = (failure.isNamed ? telling : [message]).map(({ text }) => text.replace(OWN_TIME, '').trim()).join('\n');
    failure.repeatOf = firsts.get(key);
    if (!failure.repeatOf) firsts.set(key, failure);
  }
}
