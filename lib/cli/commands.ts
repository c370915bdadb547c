import type { Command } from './command.ts';

export const DEFAULT_COMMAND = 'pack';

/** A process pays only for the command that it runs. */
export const commands = {
  pack: () => import('#commands/pack'),
  compress: () => import('#commands/compress'),
  run: () => import('#commands/run'),
  history: () => import('#commands/history'),
  restore: () => import('#commands/restore'),
  list: () => import('#commands/list'),
  stats: () => import('#commands/stats'),
  reset: () => import('#commands/reset'),
  install: () => import('#commands/install'),
  uninstall: () => import('#commands/uninstall'),
  doctor: () => import('#commands/doctor'),
  mcp: () => import('#commands/mcp'),
  proxy: () => import('#commands/proxy'),
  hook: () => import('#commands/hook'),
} satisfies Record<string, () => Promise<{ readonly command: Command }>>;

export type CommandName = keyof typeof commands;
