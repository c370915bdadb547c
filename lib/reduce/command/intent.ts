import { anyOf } from '../signals/patterns.ts';
import { DEEPEST_SHELL, type Invocation, innerCommandOf, invocationOf } from './programs.ts';
import { parseScript, type Script } from './shell.ts';

/** What a command is for, as far as its words tell: to test, build or check, or to show something. */
export type Intent = 'job' | 'show' | undefined;

const JOB_PROGRAM = anyOf([
  /test|lint|build|check|compile/, // run_tests.sh
  /^(?:ninja|cmake|gradlew?|mvnw?|webpack|tsc|gcc|g\+\+|clang\S*|javac|rustc)$/, // cmake
  /^(?:jest|mocha|ava|rspec|phpunit|prove|tox|nox|mypy|pyright|ruff|flake8|rubocop)$/, // jest
]);
const TASK_RUNNER = anyOf([
  /^(?:npm|bun|deno|cargo|go|dotnet|swift|mix|sbt|composer|pip3?|uv|poetry|bundle|apt|apt-get)$/, // cargo
  /^(?:make|just|rake|docker|bazel)$/, // make
]);
const JOB_TASK = /^(?:all|ci|tests?|nextest|lint|build|check|typecheck|compile|install|clippy|vet)(?:$|[:_-])/;
const SHOWING_PROGRAM = /^(?:[ef]?grep|rg|ag|find|fd|ls|tree|du|df|ps|man)$/;
const SHOWING_GIT_COMMAND = /^(?:log|status|grep|ls-files|branch|tag|clean)$/;
const SHOWING_FLAG = /^(?:-h|--help\S*|--dry-?run\S*|--simulate|--just-print|--list\S*|--collect-only|--stat|--csv)$/;
/** The programs whose dry run is one letter. */
const DRY_RUN = /^(?:(?:make|rsync|ninja)(?: .*)? -[a-zA-Z]*n|apt(?:-get)?(?: .*)? -[a-zA-Z]*s)[a-zA-Z]*(?: |$)/;

/** What follows a pipe only filters the output, so a pipeline is known by its first program. A mixed chain is unknown. */
export function intentOf(command: string | undefined): Intent {
  const stated = new Set(intentsIn(parseScript(command ?? ''), 0).filter((intent) => intent !== undefined));
  return stated.size === 1 ? [...stated][0] : undefined;
}

function intentsIn(script: Script, depth: number): Intent[] {
  return script.flatMap(([first]) => {
    if (first?.group) return intentsIn(first.group, depth);
    const call = invocationOf(first?.words ?? []);
    const inner = depth < DEEPEST_SHELL ? innerCommandOf(call) : undefined;
    return inner === undefined ? intentOfProgram(call) : intentsIn(parseScript(inner), depth + 1);
  });
}

function intentOfProgram({ program, args, wrappers }: Invocation): Intent {
  const tasks = args.filter((arg) => !/^-|^\d|=/.test(arg));
  if (DRY_RUN.test([program, ...args].join(' ')) || args.some((arg) => SHOWING_FLAG.test(arg))) return 'show';
  if (SHOWING_PROGRAM.test(program) || (program === 'git' && SHOWING_GIT_COMMAND.test(tasks[0] ?? ''))) return 'show';
  const script = /^(?:python[\d.]*|(?:ba)?sh)$/.test(program) ? args[0]?.split('/').at(-1) : undefined;
  const hasJob = (words: readonly string[]): boolean => words.slice(0, 2).some((word) => JOB_TASK.test(word));
  if (/^(?:pnpm|yarn)$/.test(wrappers.at(-1) ?? '') && hasJob([program, ...tasks])) return 'job';
  if (!TASK_RUNNER.test(program)) return program !== 'test' && JOB_PROGRAM.test(script ?? program) ? 'job' : undefined;
  return hasJob(tasks) || (program === 'make' && tasks.length === 0) ? 'job' : undefined;
}
