/** What a command is for, as far as its words tell: to test, build or check, or to show something. */
export type Intent = 'job' | 'show' | undefined;

const WRAPPER = /^(?:\w+=\S*|sudo|env|time|nice|npx|bunx|uvx?|poetry|bundle|exec|run|-m|python[\d.]*|(?:ba)?sh)$/;
const JOB_PROGRAM =
  /^(?:.*(?:test|lint|build|check|compile).*|ninja|cmake|gradlew?|mvnw?|tsc|jest|mocha|rspec|phpunit|mypy|pyright|ruff|flake8|rubocop|gcc|g\+\+|clang\S*|javac|rustc|tox|nox|webpack|ava|prove)$/;
const TASK_RUNNER =
  /^(?:npm|pnpm|yarn|bun|deno|cargo|go|dotnet|swift|mix|make|just|rake|pip3?|docker|bazel|sbt|composer|apt|apt-get)$/;
const JOB_TASK = /^(?:all|ci|tests?|nextest|lint|build|check|typecheck|compile|install|clippy|vet)(?:$|[:_-])/;
const SHOWING_PROGRAM = /^(?:[ef]?grep|rg|ag|find|fd|ls|tree|du|df|ps|man)$/;
const SHOWING_GIT_COMMAND = /^(?:log|status|grep|ls-files|branch|tag|clean)$/;
const SHOWING_FLAG = /^(?:-h|--help\S*|--dry-?run\S*|--simulate|--just-print|--list\S*|--collect-only|--stat|--csv)$/;
/** The programs whose dry run is one letter. */
const DRY_RUN_LETTERS: Readonly<Record<string, string>> = {
  make: 'n',
  rsync: 'n',
  ninja: 'n',
  apt: 's',
  'apt-get': 's',
};

/** What follows a pipe only filters the output, so each pipeline is known by its first program. A chain of both sorts tells nothing. */
export function intentOf(command: string | undefined): Intent {
  const intents = (command ?? '')
    .split(/&&|\|\||[;\n]/)
    .map((pipeline) => intentOfProgram(pipeline.split('|')[0] ?? ''));
  const stated = new Set(intents.filter((intent) => intent !== undefined));
  return stated.size === 1 ? [...stated][0] : undefined;
}

function intentOfProgram(call: string): Intent {
  const words = call.trim().split(/\s+/);
  const [path = '', ...args] = words.slice(words.findIndex((word) => !WRAPPER.test(word)));
  const program = path.slice(path.lastIndexOf('/') + 1);
  const tasks = args.filter((arg) => !/^-|^\d|=|[<>]/.test(arg));
  const letter = Object.hasOwn(DRY_RUN_LETTERS, program) ? DRY_RUN_LETTERS[program] : undefined;
  const isDryRun = letter !== undefined && args.some((arg) => /^-[a-z]+$/i.test(arg) && arg.includes(letter));
  if (isDryRun || args.some((arg) => SHOWING_FLAG.test(arg))) return 'show';
  if (SHOWING_PROGRAM.test(program) || (program === 'git' && SHOWING_GIT_COMMAND.test(tasks[0] ?? ''))) return 'show';
  if (!TASK_RUNNER.test(program)) return program !== 'test' && JOB_PROGRAM.test(program) ? 'job' : undefined;
  return tasks.slice(0, 2).some((task) => JOB_TASK.test(task)) || (program === 'make' && tasks.length === 0)
    ? 'job'
    : undefined;
}
