import { transcript as claudeCode } from './claude-code/transcript.ts';
import type { TranscriptFormat } from './common/contract.ts';
import type { HostName } from './index.ts';
import { transcript as opencode } from './opencode/transcript.ts';
import { transcript as pi } from './pi/transcript.ts';

/** The hosts whose record of a session we can read. Only a compaction loads these. */
export const transcripts: Readonly<Partial<Record<HostName, TranscriptFormat>>> = {
  'claude-code': claudeCode,
  opencode,
  kilo: opencode,
  pi,
};
