// Which results a hook must not count, because something else does.
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { orNothing } from '../../base/errors.ts';
import { HOOK_FILE, type PassedResult } from '../common/contract.ts';
import type { HookContext } from './context.ts';

const OWN_TOOL = /(?:trc|compressor)[-_.]+(?:restore|compress|pack)$|restore_result$/;
const OWN_COMMAND = /(?:\btrc(?:\.cjs)?|tool-result-compressor)['"]? (?:restore|run|compress)\b/;
const OWN_HEADER = /^(?:\[trc: |\{\s*"\[trc\]")/;

/** A restore, and what `trc run` or the proxy has shortened, was counted where it was made. */
export function isCountedAtSource({ tool, command, text }: PassedResult): boolean {
  return OWN_TOOL.test(tool) || OWN_COMMAND.test(command ?? '') || OWN_HEADER.test(text);
}

/** With hooks in both scopes, both answer, since the user's may not be trusted. Only the user's counts the result. */
export function runsBesideUsersHook({ host, flags }: Pick<HookContext, 'host' | 'flags'>): boolean {
  const file = flags.scope === 'project' && host.userHooksFile?.(process.env, homedir());
  return Boolean(file && orNothing(() => readFileSync(file, 'utf8'))?.includes(HOOK_FILE));
}
