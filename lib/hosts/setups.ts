import { claudeCode } from './claude-code/setup.ts';
import { codex } from './codex/setup.ts';
import type { HostSetup } from './common/setup.ts';
import { copilot } from './copilot/setup.ts';
import { gemini } from './gemini/setup.ts';
import { hermes } from './hermes/setup.ts';
import type { HostName } from './index.ts';
import { kilo } from './kilo/setup.ts';
import { opencode } from './opencode/setup.ts';
import { pi } from './pi/setup.ts';

export const hostSetups: Readonly<Record<HostName, HostSetup>> = {
  'claude-code': claudeCode,
  codex,
  opencode,
  hermes,
  pi,
  copilot,
  gemini,
  kilo,
};
