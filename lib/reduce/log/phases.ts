import { EXIT_STATUS } from '../signals/vocabulary.ts';
import type { Line } from '../text/line.ts';
import { WEIGHTS } from '../weights.ts';

const { phase: PHASE } = WEIGHTS;

/** Where a CI job failed. Its log is mostly set-up and clean-up, with errors of their own that did no harm. */
export interface Verdict {
  readonly line: Line;
  /** The heading of the step that failed first, where a rule knows steps. */
  readonly step: Line | undefined;
  /** The number of the line where clean-up starts. Steps before it may still print the failure's details. */
  readonly cleanUp: number;
}

export function isExitStatus(line: Line): boolean {
  return line.template.kind === 'message' && !line.isScript && line.text.length < 200 && EXIT_STATUS.test(line.text);
}

/** The runner's last error annotation, or else the last exit status that is not 0. */
export function findVerdict(lines: readonly Line[], isCiLog: boolean): Verdict | undefined {
  const annotations = lines.filter(({ template }) => template.role === 'verdict');
  const line = annotations.at(-1) ?? (isCiLog ? lines.findLast(isExitStatus) : undefined);
  if (!line) return undefined;
  // A step may be annotated and go on; the first one that exits with a status did fail.
  const first = annotations.find(isExitStatus) ?? line;
  const later = lines.slice(line.index + 1).find(({ template }) => template.role === 'clean-up');
  const cleanUp = later?.number ?? Number.POSITIVE_INFINITY;
  return {
    line,
    cleanUp,
    step: lines.findLast(({ number, template }) => template.role === 'step' && number < first.number),
  };
}

/** The factor for a line's place in the job: highest just before the verdict, lowest after it. */
export function phaseOf({ number }: Line, verdict: Verdict | undefined): number {
  if (!verdict) return 1;
  const distance = verdict.line.number - number;
  if (number >= verdict.cleanUp) return PHASE.cleanUp;
  if (distance < 0) return verdict.line.template.role ? PHASE.laterStep : PHASE.afterExitStatus;
  const nearness = PHASE.nearLines / (PHASE.nearLines + distance);
  const factor = PHASE.farFromVerdict + (1 - PHASE.farFromVerdict) * nearness;
  return verdict.step && number < verdict.step.number ? factor * PHASE.earlierStep : factor;
}
