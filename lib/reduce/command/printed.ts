import { kindOfFile } from './files.ts';
import { type Call, callOf, innerCommandOf, isOwnProgram } from './programs.ts';
import { type Pipeline, parseScript, type Script, type Stage, stagesOf } from './shell.ts';
import { filesShownBy, printsDiff } from './version-control.ts';
import { filesViewedBy } from './viewers.ts';

/** The kinds of protected text that a command can print. */
export type Printed = 'diff' | 'source' | 'own';

/** What is known around a stage. */
interface Scope {
  /** Every stage of the command lines that hold this one. */
  readonly stages: readonly Stage[];
  /** How many shells deep it is. */
  readonly depth: number;
}

const DEEPEST_SHELL = 6;
const ANY_FILE = '{}';

/** The protected text that any part of a command line lets through to its output. */
export function printedBy(script: Script, outer: Scope = { stages: [], depth: 0 }): Printed | undefined {
  const stages = [...outer.stages, ...stagesOf(script)];
  return printedByAny(script, undefined, { stages, depth: outer.depth + 1 });
}

export function switchesOff(script: Script, depth = 0): boolean {
  return stagesOf(script).some(({ words }) => {
    const call = callOf(words);
    const settings = call.program === 'export' ? call.args : call.variables;
    if (settings.some((word) => /^TRC_DISABLE=(?:1|true)$/.test(word))) return true;
    const inner = depth < DEEPEST_SHELL ? innerCommandOf(call) : undefined;
    return inner !== undefined && switchesOff(parseScript(inner), depth + 1);
  });
}

function printedByAny(script: Script, input: Printed | undefined, scope: Scope): Printed | undefined {
  const through = (pipeline: Pipeline): Printed | undefined =>
    pipeline.reduce((piped, stage) => printedByStage(stage, piped, scope), input);
  return script.map(through).find(Boolean);
}

function printedByStage(stage: Stage, piped: Printed | undefined, scope: Scope): Printed | undefined {
  if (stage.stdout !== undefined) return undefined;
  const input = stage.stdin === undefined ? piped : contentOf([stage.stdin], scope);
  if (!stage.group) return printedByCall(callOf(stage.words), input, scope);
  return printedByAny(stage.group, input, scope) ?? (echoesEachLine(stage.group) ? input : undefined);
}

function printedByCall(call: Call, input: Printed | undefined, scope: Scope): Printed | undefined {
  if (scope.depth > DEEPEST_SHELL) return undefined;
  if (isOwnProgram(call)) return 'own';
  const inner = innerCommandOf(call) ?? echoedCommandOf(call);
  if (inner !== undefined) return printedBy(parseScript(inner), scope);
  const exec = /^(?:find|fd)$/.test(call.program) ? call.args.findIndex((arg) => /^-(?:-?exec|x$|X$)/.test(arg)) : -1;
  if (exec >= 0) {
    const end = call.args.indexOf(';', exec);
    const words = ['xargs', ...call.args.slice(exec + 1, end < 0 ? undefined : end)];
    const deeper = { ...scope, depth: scope.depth + 1 };
    const rest = { ...call, args: end < 0 ? [] : call.args.slice(end) };
    return printedByCall(callOf(words), undefined, deeper) ?? printedByCall(rest, undefined, deeper);
  }

  const files = filesShownBy(call) ?? (printsDiff(call) ? 'diff' : filesViewedBy(call));
  if (files === undefined || files === 'diff') return files;
  if (files.length > 0) return contentOf(files, scope);
  return call.getsMoreArgs ? contentOf([ANY_FILE], scope) : input;
}

/** The command in `echo "$(cat a.py)"`. */
function echoedCommandOf({ program, args }: Call): string | undefined {
  if (program !== 'echo' && program !== 'printf') return undefined;
  const substitution = args.find((arg) => arg.startsWith('$(') && arg.endsWith(')'));
  return substitution?.slice(2, -1).replace(/^</, 'cat ');
}

/** `while read line; do echo "$line"; done` */
function echoesEachLine(group: Script): boolean {
  const programs = group.flat().map(({ words }) => callOf(words).program);
  return programs.includes('read') && programs.every((program) => /^(?:read|echo|printf|)$/.test(program));
}

function contentOf(files: readonly string[], { stages }: Scope): 'source' | undefined {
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
