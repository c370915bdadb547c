// The share of critical facts that survive. It fails under the levels reached, and CI runs it.
import { toBytes } from '../../lib/base/bytes.ts';
import { compressStream } from '../../lib/operations/compress.ts';
import { reportOf } from '../../lib/operations/outcome.ts';
import { RUNNERS } from '../../lib/reduce/signals/rules/runners.ts';
import { memoryStore } from '../../lib/store/memory.ts';
import { requestFor } from '../support/shorten.ts';
import { criticalRecall, loadCases } from './cases.ts';
import { printTable } from './timing.ts';

const BUDGETS = [4000, 2000, 1000];
const ROWS = [
  { name: 'CI logs', sets: ['logdx'], least: [1, 0.98, 0.92] },
  { name: 'tool output', sets: ['tools', 'reports'], least: [1, 1, 0.99] },
  { name: 'tool output, with no command or exit code', sets: ['tools', 'reports'], isBare: true, least: [1, 1, 0.99] },
  { name: 'CI logs, with every rule off', sets: ['logdx'], hasNoRules: true, least: [0.98, 0.97, 0.85] },
  { name: 'tool output, with every rule off', sets: ['tools', 'reports'], hasNoRules: true, least: [1, 1, 0.99] },
];

async function shortened({ text, command, exitCode }, budgetChars, isBare) {
  const request = requestFor(isBare ? { budgetChars } : { budgetChars, command, exitCode });
  return reportOf(await compressStream([toBytes(text)], request, memoryStore())).text;
}

const table = [];
for (const { name, sets, isBare, hasNoRules, least } of ROWS) {
  const rules = hasNoRules ? RUNNERS.splice(0) : [];
  const cases = loadCases(...sets);
  const cells = [];
  for (const [at, budget] of BUDGETS.entries()) {
    const outputs = await Promise.all(cases.map((item) => shortened(item, budget, isBare)));
    const recall = criticalRecall(cases, outputs, budget);
    const isChanged =
      !isBare && cases.some(({ family, text }, index) => family === 'untouched' && outputs[index] !== text);
    if (recall < least[at] || isChanged) process.exitCode = 1;
    cells.push(
      `${recall.toFixed(3)}${recall < least[at] ? ` (UNDER ${least[at]})` : ''}${isChanged ? ' (PROTECTED TEXT CHANGED)' : ''}`,
    );
  }
  RUNNERS.push(...rules);
  table.push([name, ...cells]);
}
printTable('Critical recall', ['cases', ...BUDGETS.map((budget) => `at ${budget}`)], table);
