import { DEEPEST_SHELL, innerCommandOf, invocationOf } from './programs.ts';
import { parseAsTyped, type Script } from './shell.ts';

/** Steps that prepare or announce the work, and print little themselves. */
const PREPARES = /^(?:cd|pushd|popd|export|unset|set|source|\.|for|echo|printf|mkdir|rm|sleep|true|:|\[|test|)$/;
/** Anything else may be a variable or a piece of text, and statistics hold no part of a command line. */
const PLAIN_NAME = /^[\w.+-]{1,40}$/;

/** The base name of the first program in a command line that does its work: `npm` for `cd app && npm test | tail`. */
export function mainProgramOf(command: string | undefined): string | undefined {
  const program = programsIn(parseAsTyped(command ?? ''), 0).find((name) => !PREPARES.test(name));
  return program !== undefined && PLAIN_NAME.test(program) ? program : undefined;
}

function programsIn(script: Script, depth: number): string[] {
  return script.flatMap(([first]) => {
    if (first?.group) return programsIn(first.group, depth);
    const call = invocationOf(first?.words ?? []);
    const inner = depth < DEEPEST_SHELL ? innerCommandOf(call) : undefined;
    return inner === undefined ? call.program : programsIn(parseAsTyped(inner), depth + 1);
  });
}
