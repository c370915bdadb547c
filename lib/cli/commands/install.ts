import { hostNames } from '../../hosts/index.ts';
import { changesToInstall, fileReader, isPresent, setupOf } from '../../hosts/install/installer.ts';
import { assertLastingCopy } from '../../hosts/install/machine.ts';
import { hostSetups } from '../../hosts/setups.ts';
import { settle, toggle } from '../../options/option.ts';
import { changeHosts } from '../change-hosts.ts';
import type { Command } from '../command.ts';
import { dryRunOption, hookOptions } from '../host-options.ts';
import { warn } from '../io.ts';

const options = {
  dryRun: dryRunOption,
  ...hookOptions,
  codexDirectTools: toggle('Codex: take the shell out of code mode, where no hook can shorten its output'),
};

export const command: Command<typeof options> = {
  usage: `[${hostNames.join('|')}]… [flags]`,
  options,
  maxArgs: Number.POSITIVE_INFINITY,
  examples: [
    'trc install --dry-run',
    'trc install claude-code --policy balanced',
    'trc install codex --codex-direct-tools',
  ],
  async run({ args, flags }) {
    assertLastingCopy();
    const { dryRun, scope, ...choices } = settle(options, flags);
    const names = args.length > 0 ? args : hostNames.filter((name) => isPresent(setupOf(hostSetups[name], 'user')));
    if (names.length === 0) {
      warn(`found no agent host; name one of ${hostNames.join(', ')}`);
      return 1;
    }
    return changeHosts(names, dryRun, (host) => {
      const setup = setupOf(host, scope, choices);
      const changes = changesToInstall(setup);
      const { remarks } = setup.inspect(fileReader(changes));
      const notes = remarks.map(({ level, text }) => `${level === 'problem' ? 'to do' : 'note'}: ${text}`);
      return { heading: `${scope} scope, policy ${choices.policy}`, changes, notes };
    });
  },
};
