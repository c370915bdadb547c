import { GRADE } from '../signals/grade.ts';
import type { Line } from '../text/line.ts';
import type { Group } from '../text/templates.ts';
import { WEIGHTS } from '../weights.ts';
import type { Failure } from './failure.ts';
import { isExitStatus, phaseOf } from './phases.ts';
import type { RunFacts } from './run-facts.ts';

/** What sorts of failure a run has. An error is taken for harmless only beside a clearer one. */
interface Company {
  readonly hasNamed: boolean;
  readonly hasTitled: boolean;
  /** Words of trouble are so common that they are the names of its tests. */
  readonly hasMuchTrouble: boolean;
  /** The reports that a list of failed tests names. */
  readonly mentioned: ReadonlySet<Failure | undefined>;
}

const { block: FACTOR, phase: PHASE } = WEIGHTS;

const FEW = 5;

/** Sets each failure's worth, and whether it counts as one of the run's. */
export function weigh(failures: readonly Failure[], lines: readonly Line[], run: RunFacts): void {
  const headings = new Set(failures.flatMap((failure) => (failure.grade >= GRADE.placed ? failure.headings : [])));
  const strong = failures.filter(({ grade }) => grade >= GRADE.report);
  const company = {
    hasNamed: strong.some(({ isNamed }) => isNamed),
    hasTitled: strong.some(({ isTitled }) => isTitled),
    hasMuchTrouble: failures.filter(({ grade }) => grade === GRADE.trouble).length > FEW,
    mentioned: new Set(failures.map(({ mentionOf }) => mentionOf)),
  };
  const hasStrong = strong.some(({ message }) => !isExitStatus(message));
  // A linter's findings have no failure word; they are the failures when the run failed and nothing else did.
  const countedGrade = run.hasFailedStatus && !hasStrong ? GRADE.placed : GRADE.report;

  for (const failure of failures) {
    const { block, message, grade, mentionOf, repeatOf } = failure;
    const harm =
      grade < GRADE.placed ? (hasStrong ? FACTOR.warningBesideFailures : 1) : harmOf(failure, lines, run, company);
    const phase = phaseOf(message, run.verdict);
    const isStatus = block.lines.length === 1 && isExitStatus(message);
    failure.worth = grade * harm * phase * (isStatus ? FACTOR.exitStatus : 1);

    failure.isHarmless = grade >= GRADE.placed && harm === FACTOR.ofPassingTest && company.hasNamed;
    if (failure.isHarmless) failure.passedAt = passAfter(failure, lines);
    const isOnlyHeading = !block.message && headings.has(block.lead);
    const isDistinct = !mentionOf && !repeatOf && !isOnlyHeading && !isStatus;
    const didHarm = !run.isGreen && harm > FACTOR.loggedBesideNamed && phase > PHASE.earlierStep;
    failure.counts = grade >= countedGrade && isDistinct && didHarm;
  }
  preferFirsts(failures);
}

/** The factor for errors that a run prints and survives. */
function harmOf(failure: Failure, lines: readonly Line[], run: RunFacts, company: Company): number {
  const { block, isNamed, grade, message } = failure;
  if (message.template.role === 'verdict' || company.mentioned.has(failure)) return 1;
  if (company.hasTitled && isNoteOfUnlistedTest(failure)) return FACTOR.ofPassingTest;
  const hasClearer = isNamed ? company.hasTitled : company.hasNamed;
  if (hasClearer && belongsToPassingTest(failure, lines)) return FACTOR.ofPassingTest;
  if (grade < GRADE.report)
    return (run.isGreen ? company.hasMuchTrouble : company.hasNamed && !isNamed) ? FACTOR.troubleBesideNamed : 1;
  if (!company.hasNamed || isNamed) return 1;
  return block.lead.template.isLogged ? FACTOR.loggedBesideNamed : FACTOR.strayBesideNamed;
}

/** Trouble in prose under a test's name, when the runner names its failed tests and this is none of them. */
function isNoteOfUnlistedTest({ block, headings }: Failure): boolean {
  const hasPlainHeading = headings.length > 0 && headings.every(({ template }) => template.kind === 'plain');
  return block.grade < GRADE.label && !block.caption && hasPlainHeading;
}

/** It stands under a passed test's name, or right before one. A compiler's diagnostic belongs to no test. */
function belongsToPassingTest(failure: Failure, lines: readonly Line[]): boolean {
  const { block, headings, isTitled } = failure;
  if (isTitled || (block.lead.template.isPlaced && !block.lead.parent)) return false;
  return (
    headings.some(({ template }) => template.kind === 'pass') ||
    (!block.caption && passAfter(failure, lines) !== undefined)
  );
}

function passAfter({ block }: Failure, lines: readonly Line[]): Line | undefined {
  const last = block.lines.at(-1) ?? block.lead;
  const next = lines.slice(last.index + 1, last.index + 3).find(({ template }) => template.kind !== 'blank');
  return next?.template.kind === 'pass' && next.number - last.number <= 2 ? next : undefined;
}

/** Of similar failures the first is the likeliest cause. It takes the best worth of them all, wherever that one stood. */
function preferFirsts(failures: readonly Failure[]): void {
  const firsts = new Map<Group, Failure>();
  for (const failure of failures) {
    const { repeatOf, message, worth } = failure;
    const { group } = message.template;
    const first = firsts.get(group);
    if (repeatOf) repeatOf.worth = Math.max(repeatOf.worth, worth * (repeatOf.similarTo ? FACTOR.later : 1));
    if (!first || group.fixedWords === 0 || (failure.counts && !first.counts && !first.mentionOf)) {
      firsts.set(group, failure);
      continue;
    }
    failure.similarTo = first;
    first.worth = Math.max(first.worth, worth);
    failure.worth *= FACTOR.later;
  }
}
