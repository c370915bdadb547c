import type { Command } from './command.ts';

export interface ListedCommand {
  readonly summary: string;
  /** A process pays only for the command that it runs. */
  load(): Promise<{ readonly command: Command }>;
}

export const DEFAULT_COMMAND = 'pack';

export const commands: Readonly<Record<string, ListedCommand>> = {
  pack: { summary: 'Fit a document of tool results under a budget', load: () => import('#commands/pack') },
  compress: { summary: 'Shorten raw output from a file or stdin', load: () => import('#commands/compress') },
  run: { summary: 'Run a program and shorten what it prints', load: () => import('#commands/run') },
  restore: { summary: 'Print an original, or a part of it', load: () => import('#commands/restore') },
  list: { summary: 'List the originals that are held', load: () => import('#commands/list') },
  stats: { summary: 'Show what was saved, restored and is held', load: () => import('#commands/stats') },
  reset: { summary: 'Forget all originals and statistics', load: () => import('#commands/reset') },
  install: { summary: 'Set up agent hosts', load: () => import('#commands/install') },
  uninstall: { summary: 'Undo install', load: () => import('#commands/uninstall') },
  doctor: { summary: 'Check that the set-up works', load: () => import('#commands/doctor') },
  mcp: { summary: 'Serve restore, compress, pack and stats over MCP', load: () => import('#commands/mcp') },
  proxy: { summary: 'Run an MCP server and shorten its results', load: () => import('#commands/proxy') },
  hook: { summary: 'Answer one event of an agent host', load: () => import('#commands/hook') },
};
