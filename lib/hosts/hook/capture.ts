import { constants, fstatSync, ftruncateSync, writeSync } from 'node:fs';
import { loadConfiguration } from '../../config/settings.ts';
import { LARGE_BYTES, prepareFor } from '../../config/v8.ts';
import { isSmall } from '../../operations/request.ts';
import { countSmallResult } from '../../store/disk/small-results.ts';
import type { PassedResult } from '../common/contract.ts';
import { loadHost } from '../index.ts';
import { noteActivity, noteError } from './activity.ts';
import { isCountedAtSource } from './count.ts';
import { openRegularFile } from './host-files.ts';
import { type Writers, writersOf } from './processes.ts';
import { countWhole, inScope, type Job, shortenAndDeliver } from './shortener.ts';
import { commandInScript } from './trap.ts';

/** Of a failed command the host sends this much, its own line with the exit code included. */
const HOST_CHARS = 10_000;
const CEILING = { size: HOST_CHARS - 100, sizeOf: (short: string) => short.length };
/** Less than the trap's deadline, at which we are killed, so that the reason can still be noted. */
const TIMEOUT_MS = 1500;

export interface FailedCommand {
  readonly hostName: string;
  readonly folder: string;
  readonly exitCode: number;
  readonly shell: number;
  /** The file in which the host collects the shell's output. */
  readonly capture: string;
  /** The text that the host started the shell with. */
  readonly script: string;
}

/** Replaces the captured output of a failed command with its short form, or leaves it as it is. Never rejects. */
export async function shortenCapture(failed: FailedCommand): Promise<void> {
  try {
    noteActivity(failed.hostName, 'call', `a failed command, ${await rewrite(failed)}`);
  } catch (error) {
    noteError(failed.hostName, error);
  }
}

async function rewrite({ hostName, folder, exitCode, shell, capture, script }: FailedCommand): Promise<string> {
  const configuration = loadConfiguration({}, folder);
  if (configuration.disabled) return 'passed through: TRC_DISABLE=1';
  const file = await openRegularFile(capture, constants.O_RDWR);
  if (!file) return 'passed through: its capture file cannot be written';
  let whole: PassedResult | undefined;
  try {
    const before = await file.stat({ bigint: true });
    const command = commandInScript(script);
    const seen = { tool: 'Bash', command, text: '', hostChars: Math.min(Number(before.size), HOST_CHARS) };
    if (isSmall(Number(before.size), configuration.settings)) {
      if (!isCountedAtSource(seen))
        countSmallResult(configuration.folders.data, configuration.settings.store, seen.hostChars);
      return 'passed through: a small result';
    }
    whole = seen;
    if (command === undefined && before.size <= HOST_CHARS) {
      return 'passed through: it may be a file read, which the host sends whole';
    }
    const writers = writersOf(capture, before);
    if (before.nlink !== 1n || !writers.pids.includes(shell))
      return "passed through: the file is no longer the host's alone";
    // The host, which opened the file, is among the shell's ancestors.
    const ours = [process.pid, ...withAncestors(shell, writers)];
    if (writers.pids.some((pid) => !ours.includes(pid)))
      return 'passed through: another process still writes its output';

    const overwrite = (short: string, ref: string | null): boolean => {
      if (ref === null || fstatSync(file.fd, { bigint: true }).size !== before.size) return false;
      // Written before the rest is cut off, so that the ref is there whenever anything is gone.
      ftruncateSync(file.fd, writeSync(file.fd, short, 0));
      whole = undefined;
      return true;
    };
    prepareFor(LARGE_BYTES.forEngine)(Number(before.size));
    const session = process.env.CLAUDE_CODE_SESSION_ID;
    const job: Job = {
      tool: 'Bash',
      command,
      // The host does not say which agent ran the command. The run counts as the main agent's, but may be a subagent's.
      listener: inScope(session ? { session, agent: 'main' } : undefined),
      mayLackEarlierResults: true,
      mayLackRestoreTool: true,
      exitCode,
      source: file,
      hostChars: HOST_CHARS,
      ceiling: CEILING,
      restoreTool: (await loadHost(hostName)).restoreTool,
      timeoutMs: TIMEOUT_MS,
    };
    return await shortenAndDeliver(job, configuration, overwrite);
  } finally {
    await file.close();
    if (whole && !isCountedAtSource(whole)) await countWhole(whole, configuration);
  }
}

function withAncestors(pid: number | undefined, writers: Writers): number[] {
  return pid ? [pid, ...withAncestors(writers.parentOf(pid), writers)] : [];
}
