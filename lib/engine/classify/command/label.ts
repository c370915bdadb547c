import { isKnownProgram } from '../../../base/known-programs.ts';
import { DEEPEST_SHELL, innerCommandOf, invocationOf } from './programs.ts';
import { parseAsTyped, type Script } from './shell.ts';

/** Steps that prepare or announce the work, and print little themselves. */
const PREPARES = /^(?:cd|pushd|popd|export|unset|set|source|\.|for|echo|printf|mkdir|rm|sleep|true|:|\[|test|)$/;
/** A script of the project's own, called by its path. */
const SCRIPT = /^(?:\.{1,2}|bin|scripts?)\/(?:[\w.-]{1,40}\/){0,8}[\w.+-]{1,40}$/;

interface Step {
  readonly program: string;
  /** The word that named it, with its folder. */
  readonly typed: string;
}

/**
 * The base name of the first program in a command line that does its work: `npm` for `cd app && npm test | tail`.
 * A slip in quoting or spacing puts any word in a program's place, even a secret, so only a sure program is named.
 */
export function mainProgramOf(command: string | undefined): string | undefined {
  const step = stepsIn(parseAsTyped(command ?? ''), 0).find(({ program }) => !PREPARES.test(program));
  return step && (isKnownProgram(step.program) || SCRIPT.test(step.typed)) ? step.program : undefined;
}

function stepsIn(script: Script, depth: number): Step[] {
  return script.flatMap(([first]) => {
    if (first?.group) return stepsIn(first.group, depth);
    const words = first?.words ?? [];
    const call = invocationOf(words);
    const inner = depth < DEEPEST_SHELL ? innerCommandOf(call) : undefined;
    if (inner !== undefined) return stepsIn(parseAsTyped(inner), depth + 1);
    return { program: call.program, typed: words.at(-1 - call.args.length) ?? '' };
  });
}
