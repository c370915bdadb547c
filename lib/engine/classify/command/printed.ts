// Whether a command line prints text that must not be cut: a source file, a diff, or the output of trc itself.
import { anyOf } from '../../signals/patterns.ts';
import { kindOfFile, kindOfUrl } from './files.ts';
import { DEEPEST_SHELL, type Invocation, innerCommandOf, invocationOf, isOwnProgram, pastFlags } from './programs.ts';
import { type Pipeline, parseScript, type Script, type Stage, stagesOf } from './shell.ts';

/** What a command can print that is protected. A download is protected only if its text turns out to be code. */
export type Printed = 'diff' | 'source' | 'own' | 'download of code' | 'download';

/** The command lines around a stage. */
interface Enclosing {
  /** Every stage of the command lines that hold this one. */
  readonly stages: readonly Stage[];
  /** How many shells deep it is. */
  readonly depth: number;
}

const ANY_FILE = '{}';

/** The protected text that any part of a command line lets through to its output. */
export function printedBy(script: Script, outer: Enclosing = { stages: [], depth: 0 }): Printed | undefined {
  const stages = [...outer.stages, ...stagesOf(script)];
  return printedByAny(script, undefined, { stages, depth: outer.depth + 1 });
}

export function switchesOff(script: Script, depth = 0): boolean {
  return stagesOf(script).some(({ words }) => {
    const call = invocationOf(words);
    const settings = call.program === 'export' ? call.args : call.variables;
    if (settings.some((word) => /^TRC_DISABLE=(?:1|true)$/.test(word))) return true;
    const inner = depth < DEEPEST_SHELL ? innerCommandOf(call) : undefined;
    return inner !== undefined && switchesOff(parseScript(inner), depth + 1);
  });
}

function printedByAny(script: Script, input: Printed | undefined, enclosing: Enclosing): Printed | undefined {
  const through = (pipeline: Pipeline): Printed | undefined =>
    pipeline.reduce((piped, stage) => printedByStage(stage, piped, enclosing), input);
  const printed = script.map(through).filter((kind) => kind !== undefined);
  return printed.find((kind) => !isDownload(kind)) ?? printed.find((kind) => kind === 'download of code') ?? printed[0];
}

function printedByStage(stage: Stage, piped: Printed | undefined, enclosing: Enclosing): Printed | undefined {
  if (stage.stdout !== undefined) return undefined;
  const input = stage.stdin === undefined ? piped : contentOf([stage.stdin], enclosing);
  if (!stage.group) return printedByCall(invocationOf(stage.words), input, enclosing);
  return printedByAny(stage.group, input, enclosing) ?? (echoesEachLine(stage.group) ? input : undefined);
}

function printedByCall(call: Invocation, input: Printed | undefined, enclosing: Enclosing): Printed | undefined {
  if (enclosing.depth > DEEPEST_SHELL) return undefined;
  if (isOwnProgram(call)) return 'own';
  const inner = innerCommandOf(call) ?? echoedCommandOf(call);
  if (inner !== undefined) return printedBy(parseScript(inner), enclosing);
  const exec = /^(?:find|fd)$/.test(call.program) ? call.args.findIndex((arg) => /^-(?:-?exec|x$|X$)/.test(arg)) : -1;
  if (exec >= 0) {
    const end = call.args.indexOf(';', exec);
    const words = ['xargs', ...call.args.slice(exec + 1, end < 0 ? undefined : end)];
    const deeper = { ...enclosing, depth: enclosing.depth + 1 };
    const rest = { ...call, args: end < 0 ? [] : call.args.slice(end) };
    return printedByCall(invocationOf(words), undefined, deeper) ?? printedByCall(rest, undefined, deeper);
  }

  const urls = urlsPrintedBy(call)?.map(kindOfUrl);
  if (urls) return urls.includes('code') ? 'download of code' : urls.includes('unknown') ? 'download' : undefined;
  // A repository's API gives a file as base64 inside JSON.
  if (isDownload(input) && (call.program === 'jq' || call.program === 'base64')) return input;

  const files = filesShownBy(call) ?? (printsDiff(call) ? 'diff' : filesViewedBy(call));
  if (files === undefined || files === 'diff') return files;
  if (files.length > 0) return contentOf(files, enclosing);
  return call.wrappers.includes('xargs') ? contentOf([ANY_FILE], enclosing) : input;
}

const isDownload = (printed: Printed | undefined): boolean => printed?.startsWith('download') === true;

/** The URLs whose content a call prints: none if it saves them to files, and no list if it downloads nothing. */
function urlsPrintedBy({ program, args }: Invocation): string[] | undefined {
  const isApi = /^(?:gh|glab)$/.test(program) && args[0] === 'api';
  if (!isApi && !/^(?:curl|wget|https?|xh)$/.test(program)) return undefined;
  const flags = ` ${args.join(' ')} `;
  const toStdout = / (?:-[a-zA-Z]*[oO] ?|--output(?:-document)?[ =])(?:-|\/dev\/stdout) /.test(flags);
  const toFile = program === 'wget' || / (?:-[a-zA-Z]*[oO]|--output|--remote-name|--download) /.test(flags);
  // A header or a form field may hold a slash too, but after a space or an equals sign.
  return toFile && !toStdout ? [] : args.filter((arg) => /^[^-\s=@][^\s=]*\//.test(arg));
}

/** The command in `echo "$(cat a.py)"`. */
function echoedCommandOf({ program, args }: Invocation): string | undefined {
  if (program !== 'echo' && program !== 'printf') return undefined;
  const substitution = args.find((arg) => arg.startsWith('$(') && arg.endsWith(')'));
  return substitution?.slice(2, -1).replace(/^</, 'cat ');
}

/** `while read line; do echo "$line"; done` */
function echoesEachLine(group: Script): boolean {
  const programs = group.flat().map(({ words }) => invocationOf(words).program);
  return programs.includes('read') && programs.every((program) => /^(?:read|echo|printf|)$/.test(program));
}

function contentOf(files: readonly string[], { stages }: Enclosing): 'source' | undefined {
  const isSource = (file: string): boolean => {
    const kind = kindOfFile(file);
    if (kind === 'unnamed') return !namesOnlyOutput(stages);
    return kind === 'source' || (kind === 'plain' && !stages.some((stage) => writes(stage, file)));
  };
  return files.some(isSource) ? 'source' : undefined;
}

function writes({ words, stdout }: Stage, file: string): boolean {
  return words[0] === 'tee' ? words.includes(file) : stdout === file && words[0] !== 'cat';
}

/** Settles `cat "$f"` and `xargs cat` by the files and patterns that the rest of the command spells out. */
function namesOnlyOutput(stages: readonly Stage[]): boolean {
  const names = stages.flatMap(({ words }) => words).filter((word) => word.includes('.') && !word.includes(' '));
  const kinds = names.map(kindOfFile);
  return kinds.includes('output') && !kinds.includes('source');
}

/** A program that prints its files, or else its stdin, whole or in part. */
interface Viewer {
  readonly name: RegExp;
  /** Its flags that take the next word as their value. */
  readonly valued?: RegExp;
  /** If its first operand is a script, matches the scripts that print lines unchanged. */
  readonly script?: RegExp;
  /** Matches the arguments that make it do something else. */
  readonly unless?: RegExp;
}

const VIEWERS: readonly Viewer[] = [
  { name: /^(?:g?cat|zcat|tac|less|more|expand|colordiff|delta)$/ },
  // In a POSIX shell `type node` names a program.
  { name: /^type$/, unless: /^[^./\\]*$/ },
  { name: /^g?(?:head|tail)$/, valued: /^(?:-[nc]|--lines|--bytes)$/, unless: /^(?:-[fF]|--follow)/ },
  { name: /^(?:nl|pr|fold)$/, valued: /^-[bwsvinl]$/ },
  { name: /^bat(?:cat)?$/, valued: /^(?:-[rlH]|--(?:line-range|language|style|paging|color|theme))$/ },
  {
    name: /^(?:get-content|gc)$/,
    valued: /^-(?:totalcount|head|tail|first|last|encoding|readcount|delimiter|erroraction|ea|exclude)$/i,
  },
  { name: /^g?sed$/, script: /^/, unless: /^(?:-[a-zA-Z]{0,3}i|--in-place)/ },
  { name: /^[gmn]?awk$/, valued: /^-[Fv]$/, script: /^[^{]*$|\$0|\bprint ?[;}]/ },
  { name: /^[jy]q$/, script: /^\.$/ },
  { name: /^perl$/, script: /^print(?: if| unless|;|$)/ },
  { name: /^(?:e?grep|rg)$/, script: /^(?:|\^|\$|\.|\.\*)$/, unless: /^-[a-zA-Z]{0,3}[clLq]/ },
];
/** Programs that copy their input, at most with narrower lines or other line ends. */
const PASSES_STDIN = anyOf([
  /^(?:tee(?: |$)|cut -c ?[\d-]+$|tr -d \\r$|dos2unix$)/, // tee copy.txt
  /^(?:select(?:-object)?|out-(?:string|host|default)|tee-object)(?: |$)/, // select-object -Skip 40
  /^write-(?:output|host)$/, // write-host
]);
/** `print(open('a.py').read())` and its like, in `python -c` or `node -e`. */
const INLINE_READ =
  /(?:print|write|console\.log)\((?:open|(?:pathlib\.)?Path|[\w.'"():]{0,24}readFileSync)\(['"]([^'"]{1,300})['"]/;

/** The files that a call prints: none if it passes its stdin on, and no list if it is no viewer. */
export function filesViewedBy({ program, args }: Invocation): string[] | undefined {
  if (PASSES_STDIN.test([program, ...args].join(' '))) return [];
  if (/^(?:python[\d.]*|node)$/.test(program)) return INLINE_READ.exec(args.join(' '))?.slice(1);
  const viewer = VIEWERS.find(({ name }) => name.test(program));
  if (!viewer || args.some((arg) => viewer.unless?.test(arg))) return undefined;
  const operands = args.filter((arg, at) => !/^[-+]/.test(arg) && !viewer.valued?.test(args[at - 1] ?? ''));
  if (!viewer.script) return operands;
  const scripts = Math.max(1, args.filter((arg) => arg === '-e').length);
  return viewer.script.test(operands[0] ?? '') ? operands.slice(scripts) : undefined;
}

const GIT_VALUED = /^(?:-[Cc]|--git-dir|--work-tree)$/;
const ASKS_FOR_PATCH = anyOf([
  /^-[puc]$/, // -p
  /^-[pU]\d/, // -U3
  /^-L/, // -L10,20:a.ts
  /^--(?:patch|unified|word-diff|color-words|cc$|binary|remerge-diff)/, // --word-diff
]);
const ASKS_FOR_LISTING = anyOf([
  /^-(?:s|[a-z]?q[a-z]?)$/, // -rq
  /^--(?:num|short|dir)?stat\b/, // --numstat
  /^--(?:name-only|name-status|(?:compact-)?summary|summarize|raw)\b/, // --name-only
  /^--(?:quiet|brief|check|no-patch)\b/, // --quiet
]);
const DIFF_PROGRAM = /^(?:(?:s|w|dw|ic|color|inter|filter|combine)?diff|diff3|difft|dyff)$/;
/** Matched against a program and its arguments. */
const DIFF_SUBCOMMAND = anyOf([
  /^(?:hg|svn|jj|sl|bzr|p4|fossil|quilt|kubectl|helm|npm|gh pr|glab mr|argocd app) diff(?: |$)/, // gh pr diff 12
  /^(?:hg export|jj show|jj interdiff)(?: |$)/, // jj show
  /^(?:hg|svn|jj|sl) (?:log|evolog) (?:.* )?(?:-p|--patch|--diff)(?: |$)/, // hg log -p
]);

function printsDiff({ program, args }: Invocation): boolean {
  const asksForListing = args.some((arg) => ASKS_FOR_LISTING.test(arg));
  if (program !== 'git') {
    const isDiff = DIFF_PROGRAM.test(program) || DIFF_SUBCOMMAND.test([program, ...args].join(' '));
    return isDiff && !asksForListing;
  }
  const [subcommand = '', ...rest] = pastGitFlags(args);
  const asksForPatch = rest.some((arg) => ASKS_FOR_PATCH.test(arg));
  if (/^(?:diff|difftool|show|range-diff)$/.test(subcommand)) return asksForPatch || !asksForListing;
  if (/^(?:log|reflog|whatchanged|diff-(?:tree|index|files))$/.test(subcommand)) return asksForPatch;
  if (subcommand === 'stash') return asksForPatch && (rest[0] === 'show' || rest[0] === 'list');
  if (subcommand === 'rerere') return rest[0] === 'diff';
  if (rest.some((arg) => arg.startsWith('--show-current-patch'))) return true;
  return subcommand === 'format-patch' && rest.includes('--stdout');
}

/** The files that a call prints from a repository's history. */
function filesShownBy({ program, args }: Invocation): string[] | undefined {
  if (program !== 'git' && program !== 'hg' && program !== 'svn') return undefined;
  const [subcommand = '', ...rest] = pastGitFlags(args);
  const operands = rest.filter((arg) => !arg.startsWith('-'));
  if (/^(?:blame|annotate|cat)$/.test(subcommand)) return operands.slice(-1);
  if (subcommand !== 'show' && subcommand !== 'cat-file') return undefined;
  const paths = operands.filter((arg) => arg.includes(':')).map((arg) => arg.slice(arg.lastIndexOf(':') + 1));
  if (paths.length > 0) return paths;
  return subcommand === 'cat-file' ? operands : undefined;
}

function pastGitFlags(args: readonly string[]): string[] {
  return args.slice(pastFlags(args, 0, GIT_VALUED));
}
