import { transcript as claudeCode } from './claude-code/transcript.ts';
import { transcript as codex } from './codex/transcript.ts';
import type { TranscriptFormat } from './common/contract.ts';
import type { ReadRequest } from './common/request.ts';
import { transcript as copilot } from './copilot/transcript.ts';
import { readRequest as hermesRequest } from './hermes/request.ts';
import type { HostName } from './index.ts';
import { readRequest as openCodeRequest, transcript as opencode } from './opencode/transcript.ts';
import { transcript as pi, readRequest as piRequest } from './pi/transcript.ts';

/** The hosts whose record of a session we can read. */
export const transcripts: Readonly<Partial<Record<HostName, TranscriptFormat>>> = {
  'claude-code': claudeCode,
  codex,
  copilot,
  opencode,
  kilo: opencode,
  pi,
};

/** The hosts that let us change a request, and so keep a history budget. */
export const requestReaders: Readonly<Partial<Record<HostName, ReadRequest>>> = {
  opencode: openCodeRequest,
  kilo: openCodeRequest,
  pi: piRequest,
  hermes: hermesRequest,
};
