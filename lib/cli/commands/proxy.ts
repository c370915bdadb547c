import { join } from 'node:path';
import { badOption, messageOf } from '../../base/errors.ts';
import { flagOf } from '../../base/option-names.ts';
import { budgetTokens, compressOptions } from '../../options/compress.ts';
import { type Given, settle } from '../../options/option.ts';
import type { Shortener } from '../../proxy/relay.ts';
import { runServer } from '../../proxy/server.ts';
import { Session } from '../../proxy/session.ts';
import { Thread } from '../../proxy/thread.ts';
import type { Command } from '../command.ts';
import { configure } from '../configure.ts';
import { warn } from '../io.ts';
import { shortenFlags } from '../shorten.ts';

// These five describe or report one result, and a proxy sees many.
const { command: _command, exitCode: _exitCode, tool: _tool, json: _json, strict: _strict, ...others } = shortenFlags;
const options = { ...others, budgetTokens };

/** None when trc is switched off, or its settings are broken: the server must work all the same. */
function shortenerFor(flags: Given<typeof options>): (Shortener & { thread: Thread }) | undefined {
  try {
    const { settings: found, folders, key, disabled } = configure(flags);
    if (disabled) return undefined;
    const settings = settle(compressOptions, { ...flags, ...found });
    const store = flags.noStore ? 'off' : found.store;
    const setup = {
      settings,
      budgetTokens: flags.budgetTokens,
      storeChoice: { settings: { ...found, store }, folders, key },
    };
    const thread = new Thread(join(import.meta.dirname, 'proxy-worker.cjs'), setup);
    return { session: new Session(settings, store !== 'off', flags.budgetTokens), thread };
  } catch (error) {
    warn(`nothing will be shortened: ${messageOf(error)}`);
    return undefined;
  }
}

export const command: Command<typeof options> = {
  usage: '[flags] -- COMMAND [ARGS…]',
  options,
  commonFlags: ['budgetChars', 'budgetTokens', 'skipTools'],
  takesProgram: true,
  examples: [
    'trc proxy -- npx -y @modelcontextprotocol/server-memory',
    'trc proxy --json-budget-chars 20000 --skip-tools get_schema -- ./my-server --stdio',
  ],
  async run({ program, flags }) {
    if (!program[0]) throw badOption('proxy needs a server: trc proxy [flags] -- COMMAND [ARGS…]');
    // A bad pattern is a usage error now, and not a fault with each result.
    if (flags.keep || flags.drop) (await import('#pattern')).patternsOf(flags, flagOf);
    const shortener = shortenerFor(flags);
    const client = { from: process.stdin, to: process.stdout };
    return runServer(program, client, shortener, warn).finally(() => shortener?.thread.close());
  },
};
