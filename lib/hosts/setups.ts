import { claudeCode } from './claude-code/setup.ts';
import { codex } from './codex/setup.ts';
import type { Installable } from './common/setup.ts';
import { hermes } from './hermes/setup.ts';
import type { HostName } from './index.ts';
import { opencode } from './opencode/setup.ts';

export const installables: Readonly<Record<HostName, Installable>> = {
  'claude-code': claudeCode,
  codex,
  opencode,
  hermes,
};
