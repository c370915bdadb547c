import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { isCompressorError } from '../base/errors.ts';
import type { HostSetup } from '../hosts/common/setup.ts';
import { checkHostName } from '../hosts/index.ts';
import {
  type Applied,
  applyChanges,
  changesText,
  checkChanges,
  removeEmptyFolders,
} from '../hosts/install/installer.ts';
import type { Change } from '../hosts/install/plan.ts';
import { hostSetups } from '../hosts/setups.ts';
import { print, warn } from './io.ts';

/** One host's changes, with the lines that follow them in the report. */
export interface HostPlan {
  readonly heading: string;
  readonly changes: readonly Change[];
  readonly notes: readonly string[];
}

/** Plans, applies and reports host by host. A host that is refused does not stop the others. Resolves to the exit code. */
export async function changeHosts(
  names: readonly string[],
  dryRun: boolean,
  plan: (host: HostSetup) => HostPlan,
): Promise<number> {
  const hosts = [...new Set(names)].map((name) => hostSetups[checkHostName(name)]);
  let exitCode = 0;
  const folders: string[] = [];
  for (const host of hosts) {
    try {
      const { heading, changes, notes } = plan(host);
      checkChanges(changes);
      const made = (dryRun ? changes : applyChanges(changes)).filter(changesText);
      folders.push(...changes.flatMap((change) => change.folders ?? []));
      const lines = made.map((change) => (dryRun ? diffOf(change).trimEnd() : lineOf(change)));
      const body = lines.length > 0 ? lines : ['  nothing to change'];
      await print(`${[`${host.title} (${heading})`, ...body, ...notes.map((note) => `  ${note}`)].join('\n')}\n`);
    } catch (error) {
      if (!isCompressorError(error)) throw error;
      warn(`${host.title}: ${error.message}`);
      exitCode = 2;
    }
  }
  // Only now, since a folder that was made for one host, such as `~/.config`, may have held another's files too.
  if (dryRun) await print('Dry run: nothing was written.\n');
  else removeEmptyFolders(folders);
  return exitCode;
}

function diffOf({ file, before, after }: Change): string {
  const nameOf = (text: string | undefined): string => (text === undefined ? '/dev/null' : file);
  const options = { context: 2, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(nameOf(before), nameOf(after), before ?? '', after ?? '', undefined, undefined, options);
}

function lineOf({ file, before, after, backup }: Applied): string {
  const verb = before === undefined ? 'created' : after === undefined ? 'removed' : 'changed';
  return `  ${verb} ${file}${backup ? `\n    backup: ${backup}` : ''}`;
}
