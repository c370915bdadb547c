import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bin, root, scratch } from '../support/cli.ts';
import { documentOf, pack, section, succeeded, times } from '../support/pack.ts';
import { atMost } from './targets.ts';
import { nodeProcess, printTable, race } from './timing.ts';

/** Results of 100 sections, with texts from a few characters to a few hundred, and room for about a tenth of them. */
function workload(sections) {
  const sectionAt = (index) =>
    section(index % 3 ? 'evidence' : 'context', `s${index}`, `row ${index} `.repeat(1 + ((index * 7) % 30)), {
      priority: 1 + ((index * 31) % 9),
    });
  const results = times(sections / 100, (at) =>
    succeeded(`call-${at}`, ...times(100, (index) => sectionAt(100 * at + index))),
  );
  const document = documentOf(...results);
  const budgetChars = 20 * sections;
  const file = join(scratch(), 'results.json');
  writeFileSync(file, JSON.stringify(document));
  return {
    call: () => () => pack(document, { budgetChars }),
    command: nodeProcess([bin, '--results', file, '--budget-chars', `${budgetChars}`, '--json']),
  };
}

const [small, large] = [workload(10_000), workload(100_000)];
const example = [bin, '--results', join(root, 'examples/failed-refund.json'), '--budget-chars', '600'];
const many = join(scratch(), 'many.json');
const resultAt = (at) => {
  const result = succeeded(`call-${at}`, section('evidence', 'output', `row ${at} of the batch\n`.repeat(40)));
  return at % 1000 === 7 ? { ...result, status: 'unknown' } : result;
};
writeFileSync(many, JSON.stringify(documentOf(...times(10_000, resultAt))));
const ofMany = (...flags) => nodeProcess([bin, '--results', many, ...flags], { status: 2 });
const plain = ofMany('--budget-chars', '8000');
const COMPARISONS = [
  ['10,000 results, `--store` against none', ofMany('--budget-chars', '8000', '--store'), plain, 3, 5],
  ['10,000 results, a budget in tokens against one in characters', ofMany('--budget-tokens', '2000'), plain, 3, 5],
  [
    'the 600-character example against `node -e 0`',
    nodeProcess(example, { status: 1 }),
    nodeProcess(['-e', '0']),
    2.5,
    21,
  ],
  ['100,000 sections against 10,000, the command', large.command, small.command, 12, 3],
  ['100,000 sections against 10,000, in process', large.call, small.call, 12, 5],
];

const rows = [];
for (const [title, job, yardstick, limit, rounds] of COMPARISONS) {
  const ms = await race({ job, yardstick }, rounds);
  rows.push([
    title,
    ms.job.toFixed(0),
    ms.yardstick.toFixed(0),
    atMost(limit, ms.job / ms.yardstick, `pack, ${title}`),
  ]);
}
printTable('pack', ['comparison', 'ms', 'against, ms', 'ratio'], rows);
