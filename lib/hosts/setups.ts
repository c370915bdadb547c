import { claudeCode } from './claude-code/setup.ts';
import { codex } from './codex/setup.ts';
import type { HostSetup } from './common/setup.ts';
import { hermes } from './hermes/setup.ts';
import type { HostName } from './index.ts';
import { opencode } from './opencode/setup.ts';

export const hostSetups: Readonly<Record<HostName, HostSetup>> = {
  'claude-code': claudeCode,
  codex,
  opencode,
  hermes,
};
