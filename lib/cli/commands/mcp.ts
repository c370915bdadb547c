import { serve } from '../../mcp/server.ts';
import { openStore } from '../../store/open.ts';
import { renderStats } from '../../store/render-stats.ts';
import type { Command } from '../command.ts';
import { configure } from '../configure.ts';
import { warn } from '../io.ts';

export const command: Command = {
  usage: '',
  options: {},
  examples: ['trc mcp', 'TRC_HOME=/srv/trc trc mcp'],
  async run() {
    const configuration = configure();
    const { settings, disabled } = configuration;
    const store = await openStore(configuration, { isServer: true });
    const clock = (): number => process.uptime() * 1000;
    const streams = { input: process.stdin, output: process.stdout, warn };
    await serve({ store, settings, disabled, clock, renderStats }, streams).finally(() => store?.close());
    return 0;
  },
};
