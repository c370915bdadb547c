// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are shell code
import { appendFile, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { shellWords } from '../common/commands.ts';
import type { HookContext } from './context.ts';

const TRAP_FILE = 'trc-trap.cjs';
const DEADLINE_SECONDS = 2;

// An EXIT trap that is already set stays. A subshell of zsh has no traps, so there they are listed into the temporary
// file of a here-string, which `eval` hides from shells that cannot parse it.
const IS_FREE_IN_BASH = '{ [ -n "${BASH_VERSION-}" ] && [ -z "$(trap -p EXIT)" ]; }';
const ZSH_LISTS_NONE = shellWords(['{ trap >|/dev/fd/3 && [[ $(</dev/fd/3) != *EXIT* ]]; } 3<<<""']);
const IS_FREE_IN_ZSH = `{ [ -n "\${ZSH_VERSION-}" ] && eval ${ZSH_LISTS_NONE} 2>/dev/null; }`;

/**
 * Shell code, for bash and zsh, that hands the output of a failed command to `program` as the shell ends. The host
 * runs it before each command, with stdout and stderr on a file that it reads afterwards.
 *
 * - That file is found now and goes into the trap as a literal, so no redirection or variable can change it.
 * - The trap sets no variable and never calls `exit`, so the status stays, a death by signal included.
 * - `command -p` keeps the project's PATH and functions out.
 * - zsh traces a command once it is expanded, so there the first expansion turns tracing off.
 * - The pattern for the off switch is spelt so that it does not match itself, since the host inlines this code.
 */
export function trapScript(program: readonly string[]): string {
  const before = [
    '{ set +eux -- "$?" ${ZSH_VERSION:+${options[xtrace]::=off}};',
    'case "$1 ${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-}" in "0 "* | *TRC_DISABLE=[1]*) ;;',
    `*) NODE_OPTIONS= command -p timeout -s KILL ${DEADLINE_SECONDS} ${shellWords(program)} "$1" $$ `,
  ].join(' ');
  const capture = '"$(printf %q "$(command -p readlink /proc/$$/fd/2 2>/dev/null)")"';
  const after = ' || : ;; esac; } </dev/null >/dev/null 2>&1';
  const conditions = [
    '[ -f /proc/$$/fd/2 ]',
    '[ /proc/$$/fd/1 -ef /proc/$$/fd/2 ]',
    `{ ${IS_FREE_IN_BASH} || ${IS_FREE_IN_ZSH}; }`,
  ];
  return `if ${conditions.join(' && ')}; then trap ${shellWords([before])}${capture}${shellWords([after])} EXIT; fi\n`;
}

/** Adds the trap to the file that the host runs before each command. Other hooks write there too. */
export async function addTrap(envFile: string, { name, folder }: HookContext): Promise<void> {
  const script = trapScript([process.execPath, join(import.meta.dirname, TRAP_FILE), name, folder]);
  const present = await readFile(envFile, 'utf8').catch(() => '');
  if (!present.includes(script))
    await appendFile(envFile, present === '' || present.endsWith('\n') ? script : `\n${script}`);
}
