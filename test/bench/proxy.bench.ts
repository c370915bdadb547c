import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { bareEnv, root, scratch } from '../support/cli.ts';
import { failingLog } from '../support/failing-log.ts';
import { put } from '../support/files.ts';
import { atMost } from './targets.ts';
import { printTable, race } from './timing.ts';

/** For a small call, against the direct one. That is under a millisecond more. */
const MOST_RATIO = 4;
const server = [join(root, 'test/hosts/live/log-server.mjs')];
const cwd = scratch();

async function connect(args) {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env: bareEnv() }));
  return client;
}
const direct = await connect(server);
const proxied = await connect([join(root, 'bin/trc.cjs'), 'proxy', '--', process.execPath, ...server]);

async function rowFor(title, lines, rounds, most) {
  let run = 0;
  // Each call has a text of its own, so that the store has to write it.
  const job = (client) => () => {
    const name = put(join(cwd, 'log'), failingLog(lines, run++));
    return () => client.callTool({ name: 'fetch', arguments: { name } });
  };
  const times = await race({ direct: job(direct), proxied: job(proxied) }, rounds);
  const ratio = times.proxied / times.direct;
  const cells = Object.values(times).map((time) => `${time.toFixed(2)} ms`);
  return [title, ...cells, most ? atMost(most, ratio, `proxy, ${title}`) : ratio.toFixed(2)];
}

const rows = [await rowFor('1 KB, passed on', 24, 2001, MOST_RATIO), await rowFor('200 KB, shortened', 4700, 31)];
await Promise.all([direct.close(), proxied.close()]);
printTable('One tool call with the official client', ['Result', 'Direct', 'Through the proxy', 'Ratio'], rows);
