import type { Line } from '../text/line.ts';
import type { Score, Survey } from '../text/survey.ts';
import { WEIGHTS } from '../weights.ts';
import { findBlocks } from './blocks.ts';
import { Failure } from './failure.ts';
import { adoptLeadIns } from './headings.ts';
import { linkMentions, linkRepeats } from './links.ts';
import { isExitStatus } from './phases.ts';
import { factsOf, type RunFacts } from './run-facts.ts';
import { scoresOf } from './scores.ts';
import { weigh } from './worth.ts';

/** What is known of a log whatever the budget. */
export interface LogPlan {
  readonly survey: Survey;
  readonly run: RunFacts;
  /** Warnings too, but no repeats. The worthiest first. */
  readonly failures: readonly Failure[];
  /** The failure that each held line belongs to, by the line's index. */
  readonly owners: readonly (Failure | undefined)[];
  readonly scores: ReadonlyMap<Line, Score>;
  /** It has a failure with a name or a place. */
  readonly isExplained: boolean;
  /** That of the best failure that says more than an exit status. */
  readonly topWorth: number;
  /** Under this worth a line is not kept. */
  readonly floor: number;
}

const { floor: FLOOR, own: OWN } = WEIGHTS;

export function planLog(survey: Survey): LogPlan {
  const { lines } = survey;
  const run = factsOf(survey);
  const blocks = findBlocks(lines, run.isRoutine);
  const leadIns = adoptLeadIns(blocks, lines, run.isRoutine);
  const all = blocks.map((block) => new Failure(block, leadIns.get(block) ?? [], lines));
  linkRepeats(all);
  linkMentions(all);
  weigh(all, lines, run);

  const failures = all.filter(({ repeatOf }) => !repeatOf).sort((a, b) => b.worth - a.worth);
  const isExplained = failures.some(({ counts, isNamed }) => counts && isNamed);
  const floor = run.isGreen ? FLOOR.green : isExplained ? FLOOR.explained : FLOOR.unexplained;
  const topWorth = Math.max(floor, failures.find(({ message }) => !isExitStatus(message))?.worth ?? 0);
  const rarity = run.isGreen ? 0 : failures.some(({ counts }) => counts) ? OWN.rarity : OWN.rarityUnexplained;
  const scores = scoresOf(survey, run, floor, rarity);
  return { survey, run, failures, owners: ownersOf(all, lines.length), scores, isExplained, topWorth, floor };
}

/** A heading belongs to a failure too if it heads no other, so that it is never shown with nothing under it. */
function ownersOf(failures: readonly Failure[], lines: number): (Failure | undefined)[] {
  const owners = new Array<Failure | undefined>(lines).fill(undefined);
  const headed = new Map<Line, Failure | undefined>();
  for (const failure of failures) {
    for (const line of failure.block.lines) owners[line.index] = failure;
    for (const heading of failure.headings) headed.set(heading, headed.has(heading) ? undefined : failure);
  }
  headed.forEach((failure, { index }) => {
    owners[index] ??= failure;
  });
  return owners;
}
