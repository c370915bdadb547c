import { transcript as claudeCode } from './claude-code/transcript.ts';
import { transcript as codex } from './codex/transcript.ts';
import type { TranscriptFormat } from './common/contract.ts';
import { transcript as copilot } from './copilot/transcript.ts';
import type { HostName } from './index.ts';
import { transcript as opencode } from './opencode/transcript.ts';
import { transcript as pi } from './pi/transcript.ts';

/** The hosts whose record of a session we can read. Only a compaction loads these. */
export const transcripts: Readonly<Partial<Record<HostName, TranscriptFormat>>> = {
  'claude-code': claudeCode,
  codex,
  copilot,
  opencode,
  kilo: opencode,
  pi,
};
