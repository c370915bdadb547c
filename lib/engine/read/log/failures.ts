// Which reports are the run's failures. This is decided from the text alone, so no score can change a count.
import { GRADE } from '../../signals/grade.ts';
import type { Group } from '../../signals/templates.ts';
import { FOLLOW_ON, IGNORED, SECTION_TITLE, TOOL_FOLLOW_ON } from '../../signals/vocabulary.ts';
import { findBlocks } from './blocks.ts';
import { type LogLine, linesBelow } from './line.ts';
import { findOriginals, wordsOfName } from './repeats.ts';
import { headsTest, isTitled, type Report, reportOf } from './reports.ts';
import { isExitStatus, isInFailedStep, isStrong, type Run } from './run.ts';

/** What a report means for the run. */
export const STANDINGS = [
  'warning',
  /** A test that passed printed it, or the tool says that it ignored it. */
  'harmless',
  /** It is in a CI job's set-up or clean-up. */
  'elsewhere',
  /** It is a stray line beside clearer failures, or in a run that passed. */
  'stray',
  /** It only follows from another failure, or heads others. */
  'follow-on',
  /** It tells of a failure that another report tells of too. */
  'repeat',
  'failure',
] as const;
export type Standing = (typeof STANDINGS)[number];

/** One of the run's distinct failures. */
export interface Found {
  readonly report: Report;
  /** The other reports that repeat it or only name it, in order. */
  readonly repeats: readonly Report[];
}

export interface Findings {
  readonly found: readonly Found[];
  /** There were more reports of failure than are read. */
  readonly hasMore: boolean;
  /** How many failed tests only hold others that failed. */
  readonly parents: number;
  readonly standings: ReadonlyMap<Report, Standing>;
  /** The report that each line belongs to, by the line's index. */
  readonly owners: readonly (Report | undefined)[];
}

/** What else a run reports. An error is taken for harmless only beside a clearer one. */
interface Company {
  readonly hasNamed: boolean;
  readonly hasTitled: boolean;
  readonly hasTests: boolean;
  /** Whether reports with no failure label count: a linter's findings, and trouble told in prose. */
  readonly countsFindings: boolean;
  readonly countsTrouble: boolean;
  /** The reports that a list of failed tests names. */
  readonly mentioned: ReadonlySet<Report>;
  readonly headings: ReadonlySet<LogLine>;
}

/** A flood is not read to its end, but the end of the log is. */
const MOST_REPORTS = { all: 20_000, alike: 2000, alikeWeak: 64, lastLines: 256 };

export function findFailures(lines: readonly LogLine[], run: Run): Findings {
  const opened = new Map<Group, number>();
  let [left, hasMore] = [MOST_REPORTS.all, false];
  const isWanted = (lead: LogLine): boolean => {
    const { group, isIdentical, count } = lead.template;
    const earlier = opened.get(group) ?? 0;
    opened.set(group, earlier + 1);
    const isLast = lines.length - lead.index < MOST_REPORTS.lastLines;
    if (isLast || (earlier < MOST_REPORTS[isStrong(lead) ? 'alike' : 'alikeWeak'] && left-- > 0)) return true;
    hasMore ||= isStrong(lead) && !(isIdentical && count > 1);
    return false;
  };
  const reports = findBlocks(lines, run, isWanted).map(reportOf);
  const inFailedSteps = reports.filter(({ message }) => isInFailedStep(message, run));
  const parents = parentsAmong(inFailedSteps);
  const originals = findOriginals(inFailedSteps.filter((report) => !parents.has(report)));
  const company = companyOf(inFailedSteps, originals, run);

  const standings = new Map(reports.map((report): [Report, Standing] => [report, 'elsewhere']));
  for (const report of inFailedSteps) {
    standings.set(
      report,
      parents.has(report) ? 'follow-on' : originals.has(report) ? 'repeat' : standingOf(report, run, company),
    );
  }
  // A repeat of what is no failure means what the first one does.
  for (const [report, original] of originals) {
    const standing = standings.get(original) as Standing;
    if (standing === 'warning' || standing === 'harmless') standings.set(report, standing);
  }
  // What follows from a failure is the failure, if no other is known.
  if (![...standings.values()].includes('failure')) {
    for (const [report, standing] of standings) {
      if (standing === 'follow-on' && (FOLLOW_ON.test(report.message.text) || isLoneOutcome(report)))
        standings.set(report, 'failure');
    }
  }

  const failures = new Map<Report, { report: Report; repeats: Report[] }>();
  for (const [report, standing] of standings) if (standing === 'failure') failures.set(report, { report, repeats: [] });
  for (const report of inFailedSteps) failures.get(originals.get(report) as Report)?.repeats.push(report);
  return {
    found: [...failures.values()],
    hasMore,
    parents: parents.size,
    standings,
    owners: ownersOf(reports, lines.length),
  };
}

function companyOf(reports: readonly Report[], originals: ReadonlyMap<Report, Report>, run: Run): Company {
  const strong = reports.filter(({ grade }) => grade >= GRADE.report);
  const labelled = strong.filter(({ block, message }) => block.grade === GRADE.label && !isAfterword(message));
  return {
    hasNamed: strong.some(({ isNamed }) => isNamed),
    hasTitled: strong.some(({ block }) => isTitled(block)),
    hasTests: strong.some(({ name }) => name !== undefined && headsTest(name)),
    // A linter's findings have no failure word. They are the failures when the run failed and nothing else did.
    countsFindings: run.hasFailedStatus && !labelled.some(({ isNamed }) => isNamed),
    countsTrouble:
      run.hasFailedStatus &&
      !reports.some(({ grade, isNamed, message }) => (isNamed || grade >= GRADE.report) && !isAfterword(message)),
    mentioned: new Set([...originals].filter(([{ isMention }]) => isMention).map(([, original]) => original)),
    headings: new Set(reports.flatMap(({ grade, headings }) => (grade >= GRADE.placed ? headings : []))),
  };
}

/** The failed tests that only hold others. Such a one stands over them, or closes them under the name that opened them. */
function parentsAmong(reports: readonly Report[]): Set<Report> {
  const titled = new Map(reports.filter(({ block }) => isTitled(block)).map((report) => [report.block.lead, report]));
  const keyOf = (line: LogLine): string => `${line.template.indent} ${wordsOfName(line)}`;
  const parents = new Set<Report>();
  const open = new Set<string>();
  for (const [title, report] of titled) {
    if (open.size > 0 && open.delete(keyOf(title))) parents.add(report);
    for (let { parent } = title; parent; parent = parent.parent) {
      const over = titled.get(parent);
      if (!over) open.add(keyOf(parent));
      else if (!over.block.message || headsTest(parent)) parents.add(over);
    }
  }
  return parents;
}

const isAfterword = (message: LogLine): boolean => isExitStatus(message) || FOLLOW_ON.test(message.text);

/** A bare "FAIL" that nothing names sums up the run. */
const isLoneOutcome = ({ block, name }: Report): boolean =>
  block.lead.template.kind === 'outcome' && block.lines.length === 1 && !name;

function standingOf(report: Report, run: Run, company: Company): Standing {
  const { block, message, grade, isNamed } = report;
  if (grade < GRADE.placed) return 'warning';
  const isSure = message.template.role === 'verdict' || company.mentioned.has(report);
  if (!isSure && isHarmless(report, company)) return 'harmless';
  if (
    run.isGreen ||
    (!company.mentioned.has(report) &&
      grade < GRADE.report &&
      !(isNamed ? company.countsFindings : company.countsTrouble))
  )
    return 'stray';
  if (!isSure && company.hasNamed && !isNamed && (grade < GRADE.report || block.lead.template.isLogged)) return 'stray';
  const isOnlyStatus = isExitStatus(message) && (block.lines.length === 1 || message.template.role === 'verdict');
  const isFollowOn =
    TOOL_FOLLOW_ON.test(message.text) ||
    (!block.message && TOOL_FOLLOW_ON.test(block.lead.text)) ||
    isLoneOutcome(report) ||
    (!isTitled(block) && !block.caption && FOLLOW_ON.test(message.text));
  const isSection = isTitled(block) && block.lead.body.endsWith('s:') && SECTION_TITLE.test(block.lead.body);
  const isOnlyHeading = !block.message && (isSection || (company.headings.has(block.lead) && !headsTest(block.lead)));
  return isOnlyHeading || (company.hasTests && namesFile(report)) || isOnlyStatus || isFollowOn
    ? 'follow-on'
    : 'failure';
}

/** A title such as `FAIL cart.test.js`, with no error of its own. */
const namesFile = ({ block, message }: Report): boolean =>
  isTitled(block) && !headsTest(block.lead) && !/::|#/.test(block.lead.body) && (!block.message || !isStrong(message));

function isHarmless(report: Report, company: Company): boolean {
  const { block, headings, message, isNamed } = report;
  if (IGNORED.test(message.text) || IGNORED.test(message.below?.text ?? '')) return true;
  if (isTitled(block)) return false;
  // The runner names its failed tests, and this is trouble in prose under the name of another.
  const hasPlainHeadings = headings.length > 0 && headings.every(({ template }) => template.kind === 'plain');
  if (company.hasTitled && block.grade < GRADE.label && !block.caption && hasPlainHeadings) return true;
  // A compiler's diagnostic belongs to no test.
  if (!(isNamed ? company.hasTitled : company.hasNamed) || (block.lead.template.isPlaced && !block.lead.parent))
    return false;
  return (
    headings.some(({ template }) => template.kind === 'pass') || (!block.caption && passAfter(report) !== undefined)
  );
}

/** The line right after a report that says that its test passed. */
export function passAfter({ block }: Report): LogLine | undefined {
  const next = linesBelow(block.lines.at(-1) ?? block.lead, 2).find(({ template }) => template.kind !== 'blank');
  return next?.template.kind === 'pass' ? next : undefined;
}

/** A heading belongs to a report too if it heads no other. */
function ownersOf(reports: readonly Report[], lines: number): (Report | undefined)[] {
  const owners = new Array<Report | undefined>(lines).fill(undefined);
  const headed = new Map<LogLine, Report | undefined>();
  for (const report of reports) {
    for (const line of report.block.lines) owners[line.index] = report;
    for (const heading of report.headings) headed.set(heading, headed.has(heading) ? undefined : report);
  }
  for (const [{ index }, report] of headed) owners[index] ??= report;
  return owners;
}
