import { hostNames } from '../../hosts/index.ts';
import { changesToUninstall, setupOf } from '../../hosts/install/installer.ts';
import { settle } from '../../options/option.ts';
import { changeHosts } from '../change-hosts.ts';
import type { Command } from '../command.ts';
import { dryRunOption, scopeOption } from '../host-options.ts';

const options = { dryRun: dryRunOption, scope: scopeOption };

export const command: Command<typeof options> = {
  usage: `[${hostNames.join('|')}]… [flags]`,
  options,
  maxArgs: Number.POSITIVE_INFINITY,
  examples: ['trc uninstall', 'trc uninstall codex --scope project --dry-run'],
  run({ args, flags }) {
    const { dryRun, scope } = settle(options, flags);
    return changeHosts(args.length > 0 ? args : hostNames, dryRun, (host) => ({
      heading: `${scope} scope`,
      changes: changesToUninstall(setupOf(host, scope)),
      notes: [],
    }));
  },
};
