import { counted } from '../../base/text.ts';
import type { Command } from '../command.ts';
import { configure } from '../configure.ts';
import { print } from '../io.ts';
import { withKeptStore } from '../kept-store.ts';

export const command: Command = {
  usage: '',
  options: {},
  examples: ['trc reset'],
  async run() {
    const { removed, keptNewer } = await withKeptStore(configure(), (store) => store.reset());
    const kept = keptNewer > 0 ? ` Left ${counted(keptNewer, 'original')} in a newer format; upgrade to remove.` : '';
    await print(`Forgot ${counted(removed, 'original')} and the statistics.${kept}\n`);
    return 0;
  },
};
