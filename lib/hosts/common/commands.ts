import * as v from 'valibot';
import { PRODUCT } from '../../base/version.ts';
import { HOOK_FILE } from './contract.ts';
import { asList, type Choices, type Entry, type PluginSettings, problem, type Remark, type Scope } from './setup.ts';

export const SERVER_FILE = `${PRODUCT}.mjs`;
/** The words by which a file that is ours as a whole is recognised. */
export const PLUGIN_MARK = 'Written by "trc install"';

/** Twice the hook's own deadline, so that the host never has to report a time-out. */
export const HOST_TIMEOUT_SECONDS = 10;
const PLUGIN_SETTINGS = /(?<=\bSETTINGS = )\{.*\}/;

/** Quotes words for any POSIX shell. The form never varies, because Codex ties its trust to the exact text. */
export function shellWords(words: readonly string[]): string {
  return words.map((word) => (/^[\w-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' ');
}

/** `|| true` keeps a removed program from disturbing the host. */
export const guardedCommand = (words: readonly string[]): string => `${shellWords(words)} 2>/dev/null || true`;

/** A command hook as Claude Code and Codex list it. */
export function hookEntry(event: string, words: readonly string[], matcher?: string): Entry {
  const handler = { type: 'command', command: guardedCommand(words), timeout: HOST_TIMEOUT_SECONDS };
  return { kind: 'hook', path: ['hooks', event], matcher, handler };
}

/** Some hosts run the hooks of both scopes on one result. Unless they are told apart, the second takes it for a repeat. */
export const scopeWords = (scope: Scope): string[] => (scope === 'user' ? [] : ['--scope', scope]);

export function policyWords({ policy }: Choices): string[] {
  return policy === 'off' ? [] : ['--policy', policy];
}

const Group = v.object({ hooks: v.array(v.unknown()) });
const OurHandler = v.object({ command: v.pipe(v.string(), v.includes(HOOK_FILE)) });

export interface FoundHook {
  readonly group: number;
  readonly index: number;
  readonly command: string;
  /** Whether the group holds no other handler. */
  readonly isAlone: boolean;
}

/** Our handlers among the groups of one event. */
export function findHooks(groups: unknown): FoundHook[] {
  return asList(groups).flatMap((listed, group) => {
    const handlers = v.is(Group, listed) ? listed.hooks : [];
    return handlers.flatMap((handler, index) =>
      v.is(OurHandler, handler) ? [{ group, index, command: handler.command, isAlone: handlers.length === 1 }] : [],
    );
  });
}

export function isOurServer(entry: unknown): boolean {
  return entry !== undefined && JSON.stringify(entry).includes(SERVER_FILE);
}

/** What is wrong with the entry of our MCP server, if anything. */
export function serverRemarks(entry: unknown, file: string): Remark[] {
  if (entry === undefined) return [problem(`${file} lists no MCP server "trc", so nothing can be restored`)];
  if (v.is(v.object({ enabled: v.literal(false) }), entry)) {
    return [problem(`the MCP server "trc" is switched off in ${file}, so nothing can be restored`)];
  }
  if (isOurServer(entry)) return [];
  return [{ level: 'warning', text: `the MCP server "trc" in ${file} is your own entry; it must run "trc mcp"` }];
}

/** In a JSON file the mark's quotes are escaped. */
export const hasPluginMark = (text: string): boolean => text.replaceAll('\\"', '"').includes(PLUGIN_MARK);

export function fillPlugin(source: string, settings: PluginSettings): string {
  return source.replace(PLUGIN_SETTINGS, () => JSON.stringify(settings));
}

/** The command that an installed plugin runs. */
export function commandOfPlugin(text: string | undefined): readonly string[] | undefined {
  const literal = text?.includes(PLUGIN_MARK) ? PLUGIN_SETTINGS.exec(text)?.[0] : undefined;
  const settings = v.safeParse(v.pipe(v.string(), v.parseJson(), v.object({ command: v.array(v.string()) })), literal);
  return settings.success ? settings.output.command : undefined;
}
