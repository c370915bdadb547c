// The small results of hooks, `run` and `compress`. Encrypting a tool's name would add a sixth of a Node start to each,
// so they are counted without names, in a log on this machine, whichever store is in use.
import { join } from 'node:path';
import { orNothing } from '../../base/errors.ts';
import type { Backend } from '../backend.ts';
import { SMALL_RESULTS, wholeRow } from '../usage.ts';
import { usageLog } from './logs.ts';

const logIn = (dataFolder: string): ReturnType<typeof usageLog> => usageLog(join(dataFolder, 'store', 'small'));

/** `store` is that setting, which decides whether anything is written. It never throws. */
export function countSmallResult(
  dataFolder: string,
  store: string | undefined,
  chars: number,
  now: number = Date.now(),
): void {
  if (store !== 'off' && store !== 'memory')
    orNothing(() => logIn(dataFolder).add(wholeRow(SMALL_RESULTS, chars, now), now));
}

/** The back end with those counts among its own. */
export function withSmallResults(backend: Backend, dataFolder: string): Backend {
  const log = logIn(dataFolder);
  return {
    ...backend,
    usage: async (tally, now) => [...(await backend.usage(tally, now)), ...(tally === 'whole' ? log.rows(now) : [])],
    clear() {
      log.clear();
      return backend.clear();
    },
  };
}
