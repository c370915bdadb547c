// compress as a whole process, beside the least that such a program must do. NEW_NODE=/path/to/node adds the same on a
// newer Node, and a peer that stalls on Node 20.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { bin } from '../support/cli.ts';
import { shared } from './cases.ts';
import { realLog } from './logs.ts';
import { measure } from './measure.ts';
import { PEER_VERSION, peerFolder } from './peer.ts';
import { atMost } from './targets.ts';
import { nodeProcess, printTable, race } from './timing.ts';

const SIZES = [
  { name: '20 KB', bytes: 2e4, rounds: 21, most: 3.8, hasPeer: true },
  { name: '100 KB', bytes: 1e5, rounds: 21, most: 4.5, hasPeer: true },
  { name: '1 MB', bytes: 1e6, rounds: 15, most: 5.5, hasPeer: true },
  { name: '10 MB', bytes: 1e7, rounds: 7, most: 6, hasPeer: true },
  { name: '100 MB', bytes: 1e8, rounds: 3, most: 3, mostMiB: 200 },
].map((size) => ({ ...size, file: realLog(size.bytes) }));

const ours = (file, node) => nodeProcess([bin, 'compress', file], { node });

for (const node of [process.execPath, ...(process.env.NEW_NODE ? [process.env.NEW_NODE] : [])]) {
  const version = execFileSync(node, ['--version']).toString().trim();
  const rows = [];
  for (const { name, file, rounds, most, mostMiB } of SIZES) {
    const floor = nodeProcess([join(shared, 'tools/floor.cjs'), file, 'scratch'], { node });
    const times = await race({ floor, ours: ours(file, node) }, rounds);
    const { peakMiB } = measure(['compress', file], undefined, { node });
    rows.push([
      name,
      times.floor.toFixed(0),
      times.ours.toFixed(0),
      atMost(most, times.ours / times.floor, `speed, ${name} on Node ${version}`),
      mostMiB ? atMost(mostMiB, peakMiB, `speed, peak MiB on ${name} on Node ${version}`) : peakMiB,
    ]);
  }
  const head = ['input', 'floor, ms', 'compress, ms', 'ratio', 'peak MiB'];
  printTable(`compress on real CI logs, Node ${version}`, head, rows);
}

if (process.env.NEW_NODE) {
  const [node, rows] = [process.env.NEW_NODE, []];
  for (const { name, file } of SIZES.filter(({ hasPeer }) => hasPeer)) {
    const peer = nodeProcess([join(peerFolder(), 'dist/cli/main.js'), 'reduce', file], { node });
    const times = await race({ peer, ours: ours(file, node) }, 3);
    rows.push([name, times.peer.toFixed(0), times.ours.toFixed(0), (times.peer / times.ours).toFixed(1)]);
  }
  printTable(
    `Against tokenjuice ${PEER_VERSION}`,
    ['input', 'tokenjuice reduce, ms', 'compress, ms', 'times faster'],
    rows,
  );
}
