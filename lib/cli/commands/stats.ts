import { toggle } from '../../options/option.ts';
import { storeOptions } from '../../options/store.ts';
import { renderStats } from '../../store/render-stats.ts';
import type { Command } from '../command.ts';
import { configure } from '../configure.ts';
import { print } from '../io.ts';
import { withKeptStore } from '../kept-store.ts';

const options = { json: toggle('Print JSON instead of the tables'), ...storeOptions };

export const command: Command<typeof options> = {
  usage: '[flags]',
  options,
  examples: ['trc stats', 'trc stats --json'],
  async run({ flags }) {
    const stats = await withKeptStore(configure(flags), (store) => store.stats());
    await print(flags.json ? `${JSON.stringify(stats)}\n` : renderStats(stats));
    return 0;
  },
};
