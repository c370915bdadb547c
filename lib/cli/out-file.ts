import { writeFileSync } from 'atomically';
import { attempt, checkTarget } from './target-file.ts';

/** Writes aside and renames, so that a reader sees the old content or all of the new. */
export function writeOutFile(out: string, input: string, content: string): void {
  // Again, as the wait for stdin may have been long.
  checkTarget('out', out, input);
  attempt('out', out, () => writeFileSync(out, content));
}
