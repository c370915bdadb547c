// npm run fit [-- --check] [--losses]
// Fits the model that scores a log's lines, and prints critical recall, cross-validated by project. With --check it
// writes no model, and fails under the least levels. --losses lists the critical facts that were lost.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { printTable } from '../bench/timing.ts';
import { BUDGETS, crossValidate, fit } from './cross-validate.ts';
import { SOURCES } from './logs.ts';

const MODEL = join(import.meta.dirname, '../../lib/engine/score/log/model.json');
/** Each within 0.02 of its figure in docs/benchmarks.md. */
const LEAST = {
  ci: [0.71, 0.822, 0.89],
  logdx: [0.91, 0.925, 0.935],
  'tools and reports': [0.965, 0.985, 0.99],
  runs: [0.875, 0.935, 0.955],
};

const { values: flags } = parseArgs({ options: { check: { type: 'boolean' }, losses: { type: 'boolean' } } });
const rows = Object.entries(LEAST).map(([set, least]) => {
  const { count, recalls, losses } = crossValidate(set);
  if (flags.losses) console.log(losses.join('\n'));
  if (flags.check && recalls.some((recall, at) => recall < least[at])) process.exitCode = 1;
  return [
    set,
    count,
    ...recalls.map((recall, at) => `${recall.toFixed(3)}${recall < least[at] ? ` (under ${least[at]})` : ''}`),
  ];
});
printTable(
  'Critical recall, cross-validated by project',
  ['set', 'cases', ...BUDGETS.map((budget) => `at ${budget}`)],
  rows,
);

if (!flags.check) writeFileSync(MODEL, `${JSON.stringify({ sources: SOURCES, ...fit() })}\n`);
