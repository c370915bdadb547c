import { Session } from 'node:inspector/promises';

/**
 * Starts V8's block coverage, which sees only modules that are loaded afterwards. The function returned adds to a set
 * what the code under `folderUrl` did since the last call (each block skipped, run once or run often), and tells
 * whether any of it was new.
 */
export async function watchCoverage(folderUrl) {
  const session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });

  return async (seen) => {
    const before = seen.size;
    const { result } = await session.post('Profiler.takePreciseCoverage');
    for (const { url, scriptId, functions } of result) {
      if (!url.startsWith(folderUrl)) continue;
      for (const { startOffset, count } of functions.flatMap(({ ranges }) => ranges)) {
        seen.add(`${scriptId} ${startOffset} ${Math.min(count, 2)}`);
      }
    }
    return seen.size > before;
  };
}
