import { USUAL } from '../contract.ts';
import type { Line } from '../text/line.ts';
import { edgesOf, raise, type Score, type Survey } from '../text/survey.ts';
import type { Group } from '../text/templates.ts';
import { WEIGHTS } from '../weights.ts';
import { phaseOf } from './phases.ts';
import type { RunFacts } from './run-facts.ts';

type Scores = Map<Line, Score>;

const { own: OWN } = WEIGHTS;
const FINAL_LINES = 30;
/** Of routine lines at an edge a few are enough, unless a number was asked for. */
const FEW_LINES = 3;
const MAX_REMARKS = 40;
const COMMON_SHARE = 0.15;

/** What the lines of a log are worth for themselves, before any failure lends them more. */
export function scoresOf(survey: Survey, run: RunFacts, floor: number, rarity: number): Scores {
  const scores: Scores = new Map();
  scoreTotals(scores, survey, run);
  scoreEdges(scores, survey, run, floor);
  scoreJob(scores, survey, run);
  scoreCommon(scores, survey);
  if (rarity > floor) scoreRare(scores, survey, run, floor, rarity);
  return scores;
}

/** Every count of failures, and the last of each other count; more so at the end of the run. */
function scoreTotals(scores: Scores, { lines, totalLines }: Survey, run: RunFacts): void {
  const end = run.verdict?.line.number ?? totalLines;
  const seen = new Set<Group>();
  for (const line of lines.filter(({ template, isScript }) => template.kind === 'totals' && !isScript).reverse()) {
    const { grade, group } = line.template;
    const isFinal = Math.abs(end - line.number) < FINAL_LINES && !(run.isRoutine(line) && seen.size > 0);
    const plain = seen.has(group)
      ? 0
      : isFinal
        ? OWN.finalTotals
        : /pass|fail|err|warn/i.test(line.text)
          ? OWN.totals
          : 0;
    raise(scores, line, (grade > 0 ? OWN.failingTotals : plain) * phaseOf(line, run.verdict), 'totals');
    seen.add(group);
  }
}

function scoreEdges(scores: Scores, survey: Survey, run: RunFacts, floor: number): void {
  const { head, tail } = edgesOf(survey);
  // Of a green run only the very ends are wanted. Otherwise all of these come, once there is room to spare.
  const least = run.isGreen || run.verdict ? 0 : floor;
  const score = (lines: readonly Line[], asked: number | undefined, outermost: number, reason: string): void => {
    lines.forEach((line, at) => {
      const isChatter = at > 0 && (line.template.kind === 'pass' || run.isRoutine(line));
      if (!isChatter) raise(scores, line, Math.max(least, outermost * OWN.perEdgeLine ** at), reason);
      else if (at < FEW_LINES || asked !== undefined) raise(scores, line, least, reason);
    });
  };
  score(head, survey.options.headLines, run.verdict ? OWN.first * OWN.first : OWN.first, 'head');
  score(
    tail,
    survey.options.tailLines,
    run.verdict && run.verdict.line !== tail[0] ? OWN.first * OWN.first : OWN.last,
    'tail',
  );
}

/** The job's name, and the heading and script of the step that failed. */
function scoreJob(scores: Scores, { lines }: Survey, { verdict }: RunFacts): void {
  const job = lines.find(({ template }) => template.role === 'job');
  if (job) raise(scores, job, OWN.job, 'job');
  if (!verdict?.step) return;
  raise(scores, verdict.step, OWN.failingStep, 'step');
  for (let at = verdict.step.index + 1; lines[at]?.isScript && !lines[at]?.template.role; at += 1) {
    raise(scores, lines[at] as Line, OWN.failingScript * 0.9 ** (at - verdict.step.index), 'step');
  }
}

/** One example of what most of the output is, so that the gaps are no mystery. */
function scoreCommon(scores: Scores, { lines, totalLines, options }: Survey): void {
  const seen = new Set<Group>();
  for (const line of lines) {
    if (line.number > (options.headLines ?? USUAL.edgeLines) && line.number <= USUAL.edgeLines) continue;
    const { kind, group } = line.template;
    if (
      (kind !== 'plain' && kind !== 'entry') ||
      group.count < Math.max(10, COMMON_SHARE * totalLines) ||
      seen.has(group)
    )
      continue;
    seen.add(group);
    if (group.fixedWords > 0 && !line.parent) raise(scores, line, OWN.commonLine, 'repeated');
  }
}

/** The held lines between the opening and the closing remarks, of which `--head-lines` and `--tail-lines` say how many are kept. */
function bodyOf({ lines, isCiLog }: Survey, run: RunFacts): { first: number; last: number } {
  const endsRemarks = (line: Line): boolean =>
    run.isRoutine(line) || line.template.grade > 0 || line.template.kind === 'pass';
  const first = isCiLog ? 0 : lines.slice(0, MAX_REMARKS).findIndex(endsRemarks);
  const fromEnd = isCiLog ? 0 : lines.slice(-MAX_REMARKS).reverse().findIndex(endsRemarks);
  return { first: Math.max(first, 0), last: lines.length - Math.max(fromEnd, 0) };
}

/** Lines with words that few others have. Beside a named failure they are wanted only if they are few themselves. */
function scoreRare(scores: Scores, survey: Survey, run: RunFacts, floor: number, weight: number): void {
  const { first, last } = bodyOf(survey, run);
  const rare = survey.lines
    .slice(first, last)
    .filter(
      ({ template: { kind, role, group }, isScript }) =>
        (kind === 'plain' || kind === 'entry') && !role && !isScript && group.count <= 3,
    );
  if (floor >= WEIGHTS.floor.explained && !survey.isCiLog && rare.length > COMMON_SHARE * survey.totalLines) return;
  for (const line of rare) {
    const most = weight * phaseOf(line, run.verdict);
    const worth = most < floor ? 0 : most * survey.rarityOf(line);
    if (worth >= floor) raise(scores, line, worth, 'rare');
  }
}
