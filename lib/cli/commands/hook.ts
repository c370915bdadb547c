import { answerHook } from '../../hosts/hook/answer.ts';
import { hostNames } from '../../hosts/index.ts';
import type { Command } from '../command.ts';
import { hookOptions } from '../host-options.ts';
import { print } from '../io.ts';

export const command: Command<typeof hookOptions> = {
  usage: `${hostNames.join('|')} [flags]`,
  options: hookOptions,
  maxArgs: 1,
  examples: ['trc hook claude-code < event.json'],
  async run({ args: [name = ''], flags }) {
    const reply = await answerHook(name, flags);
    if (reply) await print(reply);
    return 0;
  },
};
