import { EXIT_STATUS } from '../judge/vocabulary.ts';
import type { Shape } from '../listing/shape.ts';
import { WEIGHTS } from '../weights.ts';
import type { Survey } from './survey.ts';

/** A command whose words say that it tests, builds, checks or installs. */
const RUNS_A_JOB =
  /(?:^|[\s;&|(/])(?:\w*test|tests|\w*lint|build|check|compile|install|make|ninja|cmake|gradlew?|mvn|tsc|jest|mocha|rspec|phpunit|mypy|ruff|flake8|rubocop|clippy|gcc|g\+\+|clang|javac|rustc|tox|nox|webpack|ci)(?=$|[\s;&|:)])/;
const ASKS_TO_SEE =
  /^\s*(?:sudo )?(?:[ef]?grep|rg|ag|find|fd|ls|tree|du|df|ps|man|git (?:log|status|grep|ls-files|branch|tag))\b|\s(?:--help|--dry-?run|--list|--collect-only|--stat)\b/;

/** A log is a test, build or lint run, or holds failure lines. What the agent asked to see, or is in doubt, is a listing. */
export function isLog({ lines, totalLines, options, isCiLog }: Survey, shape: Shape | undefined): boolean {
  const { command = '', exitCode = 0 } = options;
  let [failures, passes, diagnostics, totals] = [0, 0, 0, 0];
  let namesFailure = false;
  for (const line of lines) {
    const { template, isEchoed } = line;
    const { kind, grade, role } = template;
    if (role === 'verdict' || (!shape && line.number === totalLines && EXIT_STATUS.test(line.text))) return true;
    if (isEchoed) continue;
    if (grade >= WEIGHTS.grade.report) failures += 1;
    else if (grade === WEIGHTS.grade.warning || grade === WEIGHTS.grade.placed) diagnostics += 1;
    if (kind === 'pass') passes += 1;
    if (kind === 'totals') totals += 1;
    namesFailure ||=
      (grade === WEIGHTS.grade.label && shape?.kind === 'table' && !line.isRow) ||
      kind === 'opener' ||
      kind === 'detail' ||
      kind === 'frame' ||
      (kind === 'totals' && grade > 0);
  }
  const isJob = RUNS_A_JOB.test(command);
  const isRun = totals > 0 && (passes >= Math.min(5, totalLines / 2) || (diagnostics >= 5 && shape?.kind !== 'hits'));
  if (ASKS_TO_SEE.test(command) && !/[;&]/.test(command)) return false;
  if (shape)
    return (
      isRun ||
      (isJob && !ASKS_TO_SEE.test(command)) ||
      (failures > 0 && shape.kind !== 'hits' && (namesFailure || (exitCode !== 0 && shape.kind !== 'paths')))
    );
  return (
    isJob ||
    isRun ||
    isCiLog ||
    failures > 0 ||
    passes > lines.length / 2 ||
    (exitCode !== 0 && !ASKS_TO_SEE.test(command))
  );
}
