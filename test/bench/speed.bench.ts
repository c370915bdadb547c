// compress as a whole process, beside the least that such a program must do, and beside a peer.
// The peer stalls on Node 20, so its rows need a newer one: NEW_NODE=/path/to/node.
import { join } from 'node:path';
import { bin } from '../support/cli.ts';
import { shared } from './cases.ts';
import { realLog } from './logs.ts';
import { measure } from './measure.ts';
import { PEER_VERSION, peerFolder } from './peer.ts';
import { nodeProcess, printTable, race } from './timing.ts';

const SIZES = [
  { name: '100 KB', bytes: 1e5, rounds: 21, most: 2 },
  { name: '1 MB', bytes: 1e6, rounds: 15, most: 2.5, leastFaster: 5 },
  { name: '10 MB', bytes: 1e7, rounds: 7, most: 3, leastFaster: 10 },
  { name: '100 MB', bytes: 1e8, rounds: 3, most: 3 },
];

const node = process.env.NEW_NODE;
const [floorRows, peerRows] = [[], []];
for (const { name, bytes, rounds, most, leastFaster } of SIZES) {
  const file = realLog(bytes);
  const floor = nodeProcess([join(shared, 'tools/floor.cjs'), file, 'scratch']);
  const times = await race({ floor, ours: nodeProcess([bin, 'compress', file]) }, rounds);
  floorRows.push([
    name,
    times.floor.toFixed(0),
    times.ours.toFixed(0),
    (times.ours / times.floor).toFixed(1),
    most,
    measure(['compress', file]).peakMiB,
  ]);
  if (!node || !leastFaster) continue;
  const peer = nodeProcess([join(peerFolder(), 'dist/cli/main.js'), 'reduce', file], { node });
  const both = await race({ peer, ours: nodeProcess([bin, 'compress', file], { node }) }, 3);
  peerRows.push([name, both.peer.toFixed(0), both.ours.toFixed(0), (both.peer / both.ours).toFixed(1), leastFaster]);
}
printTable(
  'compress on real CI logs',
  ['input', 'floor, ms', 'compress, ms', 'ratio', 'target, at most', 'peak MiB'],
  floorRows,
);
if (node)
  printTable(
    `Against tokenjuice ${PEER_VERSION}`,
    ['input', 'tokenjuice reduce, ms', 'compress, ms', 'times faster', 'target, at least'],
    peerRows,
  );
