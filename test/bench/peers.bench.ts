// Critical recall beside the peers, ours cross-validated by project as in `npm run fit`. It draws docs/recall.svg.
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BUDGETS, crossValidate } from '../fit/cross-validate.ts';
import { root } from '../support/cli.ts';
import { shared } from './cases.ts';
import { chartOf } from './chart.ts';
import { peerFolder } from './peer.ts';
import { printTable } from './timing.ts';

const SETS = [
  // tokenjuice takes minutes over some of these logs.
  { title: 'Failed CI jobs', set: 'ci', folders: ['ci/logchunks', 'ci/bugswarm', 'ci/cidiff'], skips: 'tokenjuice' },
  { title: 'Recent GitHub Actions jobs', set: 'logdx', folders: ['logdx'] },
  { title: 'Output of other tools', set: 'tools and reports', folders: ['tools', 'reports'] },
];
const peer = `node ${JSON.stringify(join(shared, 'tools/tokenjuice.mjs'))}`;
/** Each peer's ways to run. It gets the best score of them. */
const PEERS = {
  'tokenjuice, tuned': [`${peer} --fill`, `${peer} --errors`, `${peer} --fill --errors`],
  'tokenjuice, as shipped': [peer],
  tail: ['tail'],
  'head and tail': ['head-tail'],
  grep: ['grep'],
};
const env = { ...process.env, NODE_EXTRA_CA_CERTS: '', TOKENJUICE_DIR: peerFolder() };

function score(folders, budget, way) {
  const paths = folders.map((folder) => join(shared, 'corpus', folder));
  const args = [join(shared, 'tools/score.mjs'), ...paths, '--budget', budget, '--with', way];
  // The scorer exits 1 when a peer changes protected text, and still prints the recall.
  return new Promise((resolve, reject) => {
    execFile(process.execPath, args, { cwd: root, env, maxBuffer: 1 << 26 }, (error, stdout) => {
      const recall = /critical recall ([\d.]+)/.exec(stdout)?.[1];
      if (recall) resolve(Number(recall));
      else reject(error);
    });
  });
}

const names = ['tool-result-compressor', ...Object.keys(PEERS)];
const panels = [];
for (const { title, set, folders, skips } of SETS) {
  const ours = crossValidate(set);
  const recalls = [ours.recalls];
  for (const [name, ways] of Object.entries(PEERS)) {
    const best = [];
    for (const budget of name.startsWith(skips) ? [] : BUDGETS)
      best.push(Math.max(...(await Promise.all(ways.map((way) => score(folders, budget, way))))));
    recalls.push(best);
  }
  panels.push({ title: `${title} (${ours.count})`, recalls });
  const rows = recalls.map((values, tool) => [names[tool], ...values.map((recall) => recall.toFixed(2))]);
  printTable(
    panels.at(-1).title,
    ['tool', ...BUDGETS],
    rows.filter((row) => row.length > 1),
  );
}
writeFileSync(join(root, 'docs/recall.svg'), chartOf(BUDGETS, names, panels));
