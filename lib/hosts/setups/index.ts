import type { HostName } from '../index.ts';
import type { Installable } from '../setup.ts';
import { claudeCode } from './claude-code.ts';
import { codex } from './codex.ts';
import { hermes } from './hermes.ts';
import { opencode } from './opencode.ts';

export const installables: Readonly<Record<HostName, Installable>> = {
  'claude-code': claudeCode,
  codex,
  opencode,
  hermes,
};
