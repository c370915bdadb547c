// What a command line is for, as far as its words tell. It is a hint: the text has the last word.
import { anyOf } from '../../signals/patterns.ts';
import { isLogFile } from './files.ts';
import { filesViewedBy } from './printed.ts';
import { DEEPEST_SHELL, type Invocation, innerCommandOf, invocationOf, pastFlags } from './programs.ts';
import { type Pipeline, parseAsTyped, type Script, type Stage } from './shell.ts';

/**
 * - `job` tests, builds, checks or installs, and `log` prints the log of an earlier job or of a service.
 * - `search` prints matching lines, `files` prints paths, and `show` prints anything else that was asked for.
 */
export type PurposeKind = 'job' | 'log' | 'search' | 'files' | 'show' | 'unknown';

export interface Purpose {
  readonly kind: PurposeKind;
  /** The command limits how much it prints, as with `head`, `tail` or `sed -n`. */
  readonly isBounded: boolean;
  /** The command picks lines from another program's output, as with `| grep`. */
  readonly isFiltered: boolean;
}

const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** They print nothing, or a line that says little about the chain that they are in. */
const QUIET = setOf(`cd pushd popd pwd echo printf export set unset source . true false : test [ [[ sleep exit wait read
  for mkdir rm cp mv ln touch chmod kill trap wc which date`);
const QUIET_GIT = setOf('add checkout switch stash fetch pull restore reset rev-parse');
/** After a pipe they rearrange or trim the output, which stays what it was. */
const FILTERS = setOf(`head tail cat tac tee less more nl sort uniq cut tr sed awk column fold paste rev jq yq base64
  json.tool select-object sort-object out-string`);
const SEARCHERS = setOf('grep egrep fgrep zgrep rg ag ack ugrep ast-grep findstr select-string');
const FILE_LISTERS = setOf('ls ll dir find fd fdfind tree du eza exa locate get-childitem gci');
const LOG_READERS = setOf('journalctl dmesg stern logcat');
/** They print a URL or a file, as it is or reformatted. */
const READERS = setOf('curl wget http https xh xmllint jq yq json.tool');
const SHOWERS = setOf(`env printenv ps pgrep top df free lsof ss netstat mount lscpu lsblk man info tldr pydoc history
  stat file nm objdump readelf strings xxd hexdump od sort cut awk dig psql mysql sqlite3 duckdb mongosh redis-cli`);
const INTERPRETER = /^(?:python[\d.]*|py|node|tsx|ts-node|ruby|perl|php|rscript)$/;
const SHELL = /^(?:ba|z|da)?sh$/;

const JOB_PROGRAMS = setOf(`jest mocha ava karma rspec phpunit prove bats tox nox behave mypy pyright ruff flake8 black
  rubocop phpstan prettier biome tsc tsgo vue-tsc gcc g++ cc c++ clang clang++ javac kotlinc rustc swiftc ninja cmake meson
  gradle gradlew mvn mvnw ant webpack rollup pdflatex latexmk pre-commit`);
/** Their first operands name a task, which may be a job. */
const TASK_RUNNERS =
  setOf(`npm pnpm yarn bun deno turbo nx cargo go dotnet swift mix sbt lein stack cabal zig flutter dart
  composer bundle gem rake rails pip pip3 uv poetry conda apt apt-get apk dnf yum brew make just task mise docker podman
  bazel buck2 vite next ng playwright cypress manage.py setup.py`);
/** One whole word of the name of a program, script or task. */
const JOB_WORD = anyOf([
  /^(?:run|py|vi|unit|c|nose|nex|doc|smoke)?tests?$/, // runtests
  /^(?!xmllint$)\w*lint$/, // eslint
  /^(?:type|shell|static|cpp)?check$/, // typecheck
  /^(?:re|ms|es|xcode)?build$/, // xcodebuild
  /^(?:compile|install|e2e)$/, // install
]);
const JOB_TASKS = setOf('all ci i add sync clippy vet verify coverage cov bench fmt format publish');
const SHOWING_VERBS = setOf(`list ls show view get describe inspect status info history search query template plan doc
  docs help tree why explain outdated freeze ps images top events api checks comments diff`);
const GIT_COMMANDS: readonly (readonly [PurposeKind, ReadonlySet<string>])[] = [
  ['search', setOf('grep')],
  ['files', setOf('ls-files ls-tree')],
  ['show', setOf('log shortlog reflog status branch tag remote config diff show blame cat-file clean ls-remote')],
  ['show', setOf('for-each-ref show-ref rev-list')],
];
const SHOWING_FLAG = anyOf([
  /^--(?:help|list)/, // --help-all
  /^--(?:dry-?run|simulate|just-print|collect-only)/, // --dry-run=client
  /^--(?:stat|csv)$/, // --csv
]);
/** The programs whose dry run is one letter, which may stand among others: `rsync -avn`. */
const DRY_RUN = /^(?:(?:make|rsync|ninja)(?: .*)? -[a-zA-Z]*n|apt(?:-get)?(?: .*)? -[a-zA-Z]*s)[a-zA-Z]*(?: |$)/;
const NAMES_ONLY = /^(?:-[a-zA-Z]{0,4}[lL][a-zA-Z]{0,4}|--files(?:-with(?:out)?-match(?:es)?)?|--name-only)$/;
/** Flags that take the next word as their value, and that often come before a subcommand. */
const VALUED = /^(?:-[CcnfFR]|--(?:namespace|context|filter|prefix|cwd|repo|profile|region|file|git-dir))$/;
/** Matched against a program and its arguments. */
const BOUND = anyOf([
  /^g?head\b/, // head -50
  /^g?tail\b(?!.* (?:-[fF]|--follow|(?:-n ?)?\+\d))/, // tail -n 80
  /^g?sed .*(?:\b\d+,\+?\d+p|\b\d+q)\b/, // sed -n 1,90p
  /^[gm]?awk .*\bNR ?(?:<|==)/, // awk NR<=90
  /^(?:select-object|select|get-content|gc) .*-(?:[Ff]irst|[Ll]ast|[Tt]ail|[Tt]otal[Cc]ount)\b/, // select -First 9
  /^(?:git .*log|journalctl)\b.* (?:-(?:n ?)?\d+|--max-count)\b/, // git log -20
  / logs .{0,300}--tail[ =]\d/, // kubectl logs api --tail 100
]);

export function purposeOf(command: string | undefined): Purpose {
  return purposeOfChain(parseAsTyped(command ?? ''), 0) ?? { kind: 'unknown', isBounded: false, isFiltered: false };
}

/** Nothing, if no part of the chain prints anything to speak of. */
export function purposeOfChain(script: Script, depth: number): Purpose | undefined {
  const parts = script.flatMap((pipeline) => purposeOfPipeline(pipeline, depth) ?? []);
  if (parts.length === 0) return undefined;
  return {
    kind: kindOfChain(new Set(parts.map(({ kind }) => kind))),
    isBounded: parts.some(({ isBounded }) => isBounded),
    isFiltered: parts.every(({ isFiltered }) => isFiltered),
  };
}

/** An unknown step beside a job prepares it. Beside something that was asked for, it may be what printed most. */
function kindOfChain(kinds: ReadonlySet<PurposeKind>): PurposeKind {
  const areAll = (...some: PurposeKind[]): boolean => [...kinds].every((kind) => some.includes(kind));
  if (kinds.size === 1) return [...kinds][0] as PurposeKind;
  if (areAll('search', 'files', 'show')) return 'show';
  return kinds.has('job') && areAll('job', 'log', 'unknown') ? 'job' : 'unknown';
}

/** A pipeline is known by its last program that is more than a filter. */
function purposeOfPipeline(pipeline: Pipeline, depth: number): Purpose | undefined {
  if (pipeline.at(-1)?.stdout !== undefined) return undefined;
  let purpose: Purpose | undefined;
  let readsFile = false;
  for (const stage of pipeline) {
    const call = invocationOf(stage.words);
    const readsPipe = !call.wrappers.includes('xargs');
    if (purpose && readsPipe && SEARCHERS.has(call.program)) {
      purpose = { ...purpose, kind: readsFile ? 'search' : purpose.kind, isFiltered: true };
    } else if (purpose && readsPipe && FILTERS.has(call.program)) {
      purpose = { ...purpose, isBounded: purpose.isBounded || isBound(call) };
    } else {
      purpose = purposeOfStage(stage, call, depth);
      readsFile = filesViewedBy(call) !== undefined;
    }
  }
  return purpose;
}

function purposeOfStage({ group }: Stage, call: Invocation, depth: number): Purpose | undefined {
  if (group) return purposeOfChain(group, depth);
  const inner = depth < DEEPEST_SHELL ? innerCommandOf(call) : undefined;
  if (inner !== undefined) return purposeOfChain(parseAsTyped(inner), depth + 1);
  const kind = kindOfProgram(call);
  return kind && { kind, isBounded: isBound(call), isFiltered: false };
}

function isBound({ program, args }: Invocation): boolean {
  return BOUND.test([program, ...args].join(' '));
}

function kindOfProgram(call: Invocation): PurposeKind | undefined {
  const { program, args, wrappers } = call;
  // With nothing to run, `env` prints the environment.
  if (program === '') return wrappers.at(-1) === 'env' ? 'show' : undefined;
  if (QUIET.has(program) && !isPackageScript(call)) return undefined;
  if (asksToBeShown(call)) return 'show';
  if (SEARCHERS.has(program)) return args.some((arg) => NAMES_ONLY.test(arg)) ? 'files' : 'search';
  if (FILE_LISTERS.has(program) && !isPackageScript(call)) return kindOfFind(args);
  if (LOG_READERS.has(program)) return 'log';
  const files = READERS.has(program) ? args.filter((arg) => /^(?:\.*\/|\w)\S*$/.test(arg)) : filesViewedBy(call);
  if (files && !INTERPRETER.test(program)) return files.some(isLogFile) ? 'log' : 'show';
  if (SHOWERS.has(program)) return 'show';
  if (program === 'git') return kindOfGit(args);
  if (INTERPRETER.test(program) || SHELL.test(program)) return kindOfScript(call);
  return isPackageScript(call) && !isJobProgram(program)
    ? kindOfTask('npm', [program, ...args])
    : kindOfTask(program, args);
}

/** `pnpm test` and `yarn lint` run a script of the package, and no program of that name. */
function isPackageScript({ wrappers }: Invocation): boolean {
  return wrappers.at(-1) === 'pnpm' || wrappers.at(-1) === 'yarn';
}

/** Help, a list or a dry run. `-h` in the middle is more often a host or a unit. */
function asksToBeShown({ program, args }: Invocation): boolean {
  const isHelp = args.at(-1) === '-h' && !FILE_LISTERS.has(program) && !SEARCHERS.has(program);
  return isHelp || args.some((arg) => SHOWING_FLAG.test(arg)) || DRY_RUN.test([program, ...args].join(' '));
}

function kindOfFind(args: readonly string[]): PurposeKind {
  const exec = args.findLastIndex((arg) => /^-(?:-?exec(?:dir)?|x|X)$/.test(arg));
  return exec < 0 ? 'files' : (kindOfProgram(invocationOf(args.slice(exec + 1))) ?? 'files');
}

function kindOfGit(args: readonly string[]): PurposeKind | undefined {
  const [command = '', ...rest] = args.slice(pastFlags(args, 0, VALUED));
  if (rest[0] === 'list' || rest[0] === 'show') return 'show';
  if (QUIET_GIT.has(command)) return undefined;
  const kind = GIT_COMMANDS.find(([, commands]) => commands.has(command))?.[0] ?? 'unknown';
  return kind === 'search' && rest.some((arg) => NAMES_ONLY.test(arg)) ? 'files' : kind;
}

/** Code that was written into the command is there to print something. A script in a file is known by its name. */
function kindOfScript({ program, args }: Invocation): PurposeKind {
  if (args.includes('--test')) return 'job';
  const at = args.findIndex((arg) => !arg.startsWith('-'));
  const isInline = at < 0 || args.slice(0, at).some((arg) => /^(?:-|-[a-z]*[cepr]|--eval|--print)$/.test(arg));
  if (isInline) return SHELL.test(program) ? 'unknown' : 'show';
  const script = invocationOf(args.slice(at));
  return kindOfTask(script.program, script.args);
}

/** The first verb that says anything decides, as `view` does in `gh issue view 12`. */
function kindOfTask(program: string, args: readonly string[]): PurposeKind {
  if (isJobProgram(program)) return 'job';
  const operands = args.filter((arg, at) => !/^-|^\d|=/.test(arg) && !VALUED.test(args[at - 1] ?? ''));
  if (program === 'make' && operands.length === 0) return 'job';
  if (args.some((arg) => /^--log(?:-failed)?$/.test(arg))) return 'log';
  for (const operand of operands.slice(0, 4)) {
    const isJob = JOB_TASKS.has(operand) || hasJobWord(operand) || (program === 'go' && operand === 'get');
    if (TASK_RUNNERS.has(program) && isJob && !operand.includes('/')) return 'job';
    if (operand === 'logs') return 'log';
    // `describe-stack-events` counts by its first word.
    if (/^[a-z-]+$/.test(operand) && SHOWING_VERBS.has(operand.split('-')[0] as string)) {
      return operands.some((path) => path.endsWith('/logs')) ? 'log' : 'show';
    }
  }
  return 'unknown';
}

function isJobProgram(program: string): boolean {
  return JOB_PROGRAMS.has(program.replace(/-[\d.]+$/, '')) || hasJobWord(program);
}

function hasJobWord(name: string): boolean {
  return name.split(/[^a-z\d]+/).some((word) => JOB_WORD.test(word));
}
