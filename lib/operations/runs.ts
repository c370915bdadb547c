// Since the last run: finds the earlier run that a log is compared with.
import { hashOfText } from '../base/text.ts';
import type { Run, Store } from '../store/contract.ts';
import type { Reading } from './read.ts';
import type { CompressRequest } from './request.ts';

/** A store has room for the ids of this many failures of one run. */
const MOST_FAILURES = 2500;

/** The reading as it compares with the earlier run, if there is one, and this run for the next to compare with. */
export async function sinceLastRun(
  reading: Reading,
  { settings: { session, command }, agent, earlierRuns }: CompressRequest,
  store: Pick<Store, 'runs'> | undefined,
): Promise<{ readonly reading: Reading; readonly run?: Run }> {
  const listener = session && agent ? { session, agent } : undefined;
  if (reading.kind !== 'reduced' || !(earlierRuns || (listener && store?.runs))) return { reading };
  try {
    const { reduction, stopwatch } = reading;
    const failures = stopwatch.time(() => reduction.failureIds());
    if (!failures || failures.length > MOST_FAILURES) return { reading };
    const words = command?.trim().replace(/\s+/g, ' ');
    const run = { command: words ? String(hashOfText(words)) : undefined, failures };

    const runs = earlierRuns ?? (listener && (await store?.runs?.earlier(listener))) ?? [];
    if (!earlierRuns && listener) await store?.runs?.note(listener, run);
    const earlier = earlierRunOf(run, runs);
    return { reading: { ...reading, reduction: earlier ? reduction.since(earlier.failures) : reduction }, run };
  } catch {
    // The result is whole without a comparison. If the fault is not only here, fitting or storing will report it.
    return { reading };
  }
}

/** Of runs with the newest first: that of the same command or, where a command is not known, one that shares a failure. */
export function earlierRunOf({ command, failures }: Run, runs: readonly Run[]): Run | undefined {
  const own = new Set(failures);
  return runs.find((run) =>
    command !== undefined && run.command !== undefined
      ? run.command === command
      : run.failures.some((id) => own.has(id)),
  );
}
