import type { Command } from '../command.ts';

export interface ListedCommand {
  readonly summary: string;
  /** A process pays only for the command that it runs. */
  load(): Promise<{ readonly command: Command }>;
}

export const DEFAULT_COMMAND = 'pack';

export const commands: Readonly<Record<string, ListedCommand>> = {
  pack: { summary: 'Fit a document of tool results under a budget', load: () => import('./pack.ts') },
  compress: { summary: 'Shorten raw output from a file or stdin', load: () => import('./compress.ts') },
  run: { summary: 'Run a program and shorten what it prints', load: () => import('./run.ts') },
  restore: { summary: 'Print an original, or a part of it', load: () => import('./restore.ts') },
  stats: { summary: 'Show what was saved, restored and is held', load: () => import('./stats.ts') },
  reset: { summary: 'Forget all originals and statistics', load: () => import('./reset.ts') },
  install: { summary: 'Set up agent hosts', load: () => import('./install.ts') },
  uninstall: { summary: 'Undo install', load: () => import('./uninstall.ts') },
  doctor: { summary: 'Check that the set-up works', load: () => import('./doctor.ts') },
  mcp: { summary: 'Serve restore, compress, pack and stats over MCP', load: () => import('./mcp.ts') },
  hook: { summary: 'Answer one event of an agent host', load: () => import('./hook.ts') },
};
