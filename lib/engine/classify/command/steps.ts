import { type Printed, printedBy } from './printed.ts';
import { DEEPEST_SHELL, innerCommandOf, invocationOf } from './programs.ts';
import { purposeOfChain } from './purpose.ts';
import { type Pipeline, parseScript, type Script, stagesOf } from './shell.ts';

/** What a part of a command line prints: a diff in git's own form, other protected text, or a run of some kind. */
export type Step = 'git diff' | 'read' | 'job' | 'program';

const OTHER_FORM = /^--(?:word-diff|color-words|ext-diff|line-prefix|graph|output-indicator)/;

/** The steps of a command line that both prints protected text and runs something, in order. Otherwise none. */
export function stepsOf(command: string | undefined): Step[] {
  const script = parseScript(command ?? '');
  const outer = { stages: stagesOf(script), depth: 0 };
  const steps: Step[] = [];
  for (const pipeline of pipelinesOf(script, 0)) {
    const printed = printedBy([pipeline], outer);
    const kind = purposeOfChain([pipeline], 0)?.kind;
    if (printed === 'own') return [];
    if (printed) steps.push(isGitDiff(pipeline, printed) ? 'git diff' : 'read');
    else if (kind === 'job' || kind === 'log') steps.push('job');
    else if (kind === 'unknown') steps.push('program');
  }
  const runs = steps.filter((step) => step === 'job' || step === 'program').length;
  return runs > 0 && runs < steps.length ? steps : [];
}

/** With groups and inner shells opened, unless their output goes through a pipe or to a file. */
function pipelinesOf(script: Script, depth: number): Pipeline[] {
  return script.flatMap((pipeline) => {
    const [stage] = pipeline;
    if (!stage || pipeline.length > 1 || stage.stdin || stage.stdout || depth >= DEEPEST_SHELL) return [pipeline];
    const inner = innerCommandOf(invocationOf(stage.words));
    const parts = stage.group ?? (inner === undefined ? undefined : parseScript(inner));
    return parts ? pipelinesOf(parts, depth + 1) : [pipeline];
  });
}

function isGitDiff(pipeline: Pipeline, printed: Printed): boolean {
  const [git, ...filters] = pipeline.map(({ words }) => invocationOf(words));
  const isPlain =
    git?.program === 'git' && !git.args.some((arg) => OTHER_FORM.test(arg) || /^(?:difftool|range-diff)$/.test(arg));
  return printed === 'diff' && isPlain && filters.every(({ program }) => program === 'cat' || program === 'head');
}
