// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are shell code
import { appendFile, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse } from 'shell-quote';
import { shellWords } from '../common/commands.ts';
import type { HookContext } from './context.ts';
import { FIRST_ENVIRONMENT, hasProc } from './processes.ts';

const TRAP_FILE = 'trc-trap.cjs';

/** How the shell finds the file that its output goes to, and what else depends on the system. */
interface System {
  readonly conditions: readonly string[];
  /** Runs before the command, if the trap is set. */
  readonly preparation: string;
  /** Expands to what `captureFileIn` reads. */
  readonly capture: string;
  /** Variables for our program. */
  readonly variables: string;
  readonly deadlineSeconds: number;
}

const WITH_PROC: System = {
  conditions: ['[ -f /proc/$$/fd/2 ]', '[ /proc/$$/fd/1 -ef /proc/$$/fd/2 ]'],
  preparation: '',
  capture: '$(command -p readlink /proc/$$/fd/2 2>/dev/null)',
  variables: 'NODE_OPTIONS=',
  deadlineSeconds: 2,
};

/** macOS. The environment is kept in a variable and not in the trap's text, which `trap` and `set -v` print. */
const WITH_LSOF: System = {
  conditions: [
    '_trc_capture=$(command -p lsof -w -n -P -a -p $$ -d 1,2 -F tn 2>/dev/null)',
    'case $_trc_capture in *tREG*tREG*) ;; *) false ;; esac',
  ],
  preparation: '{ _trc_environment=$(command -p env); } 2>/dev/null; ',
  capture: '$_trc_capture',
  variables: `NODE_OPTIONS= ${FIRST_ENVIRONMENT}="\${_trc_environment-}"`,
  // lsof takes a while to look through every process for other writers.
  deadlineSeconds: 4,
};

// An EXIT trap that is already set stays. A subshell of zsh has no traps, so there they are listed into a temporary
// file, whose syntax `eval` hides from other shells.
const IS_FREE_IN_BASH = '{ [ -n "${BASH_VERSION-}" ] && [ -z "$(trap -p EXIT)" ]; }';
const ZSH_LISTS_NONE = 'for _trc_traps in =(:); do trap >|$_trc_traps && [[ $(<$_trc_traps) != *EXIT* ]]; done';
const IS_FREE_IN_ZSH = `{ [ -n "\${ZSH_VERSION-}" ] && eval ${shellWords([ZSH_LISTS_NONE])} 2>/dev/null; }`;

/** The whole text that the shell was started with. */
const SHELL_SCRIPT = '${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-}';

/** Runs its arguments and kills them at the deadline, as `timeout` would if macOS had it. */
const withDeadline = (seconds: number): string =>
  `"$@" & work=$!; { command -p sleep ${seconds}; kill -9 $work; } & wait $work; kill $!`;

/**
 * Shell code, for bash and zsh, that hands the output of a failed command to `program` as the shell ends. The host
 * runs it before each command, with stdout and stderr on a file that it reads afterwards.
 *
 * - That file is found now and goes into the trap as a literal, so no redirection or variable can change it.
 * - The trap never calls `exit`, so the status stays, a death by signal included.
 * - `command -p` keeps the project's PATH and functions out.
 * - zsh traces a command once it is expanded, so there the first expansion turns tracing off.
 * - The pattern for the off switch is spelt so that it does not match itself, since the host inlines this code.
 */
function trapScript(program: readonly string[], system: System): string {
  const run = shellWords(['sh', '-c', withDeadline(system.deadlineSeconds), 'sh', ...program]);
  const before = [
    '{ set +eux -- "$?" ${ZSH_VERSION:+${options[xtrace]::=off}};',
    `case "$1 ${SHELL_SCRIPT}" in "0 "* | *TRC_DISABLE=[1]*) ;;`,
    `*) ${system.variables} command -p ${run} "$1" $$ `,
  ].join(' ');
  const capture = `"$(printf %q "${system.capture}")"`;
  const after = ` "${SHELL_SCRIPT}" || : ;; esac; } </dev/null >/dev/null 2>&1`;
  const conditions = [...system.conditions, `{ ${IS_FREE_IN_BASH} || ${IS_FREE_IN_ZSH}; }`].join(' && ');
  const trap = `trap ${shellWords([before])}${capture}${shellWords([after])} EXIT`;
  return `if ${conditions}; then ${system.preparation}${trap}; fi\n`;
}

/** Adds the trap to the file that the host runs before each command. Other hooks write there too. */
export async function addTrap(envFile: string, { name, folder }: HookContext): Promise<void> {
  const program = [process.execPath, join(import.meta.dirname, TRAP_FILE), name, folder];
  const script = trapScript(program, hasProc() ? WITH_PROC : WITH_LSOF);
  const present = await readFile(envFile, 'utf8').catch(() => '');
  if (present.includes(script)) return;
  await appendFile(envFile, present === '' || present.endsWith('\n') ? script : `\n${script}`);
}

/** The host's script ends `eval 'COMMAND' < /dev/null && pwd -P >| FILE`. */
const EVAL_AT_END = /\seval ((?:'[^']*'|"'"|\\'|[\w./-])+)(?: < \/dev\/null)? && pwd -P >\| .*$/;

/** The agent's command within the script that the host gave the shell. Nothing, if the script has another form. */
export function commandInScript(script: string): string | undefined {
  const [command] = parse(EVAL_AT_END.exec(script)?.[1] ?? '');
  return typeof command === 'string' ? command : undefined;
}
