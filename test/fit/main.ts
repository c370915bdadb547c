// npm run fit [-- --check] [--folds FOLDER] [--losses]
// Fits the model that scores a log's lines, and prints critical recall, cross-validated by project.
//   --check         writes no model, and fails under the targets
//   --folds FOLDER  keeps the folds' models there and uses them again, to try a change that touches no feature
//   --losses        lists the critical facts that were lost
// FIT_PYTHON names a Python that has LightGBM.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { scorerOf } from '../../lib/reduce/log/model.ts';
import { mean } from '../bench/cases.ts';
import { printTable } from '../bench/timing.ts';
import { exampleOf, loadCases, recallOf, SOURCES, shortener } from './logs.ts';
import { FOLDS, foldsOf, trainer } from './train.ts';

const MODEL = join(import.meta.dirname, '../../lib/reduce/log/model.json');
const BUDGETS = [1000, 2000, 4000];
const LEAST = {
  ci: [0.68, 0.8, 0.89],
  logdx: [0.78, 0.94, 0.96],
  'tools and reports': [0.93, 0.98, 0.99],
  runs: [0.83, 0.92, 0.96],
};

const { values: flags } = parseArgs({
  options: { check: { type: 'boolean' }, folds: { type: 'string' }, losses: { type: 'boolean' } },
});
const cases = loadCases();
const folds = foldsOf(cases);
let fitWithout = null;
const fit = (fold) => {
  fitWithout ??= trainer(
    cases.flatMap((item) => exampleOf(item) ?? []),
    folds,
    process.env.FIT_PYTHON ?? 'python3',
  );
  return fitWithout(fold);
};

function modelWithout(fold) {
  if (!flags.folds) return fit(fold);
  const file = join(flags.folds, `${fold}.json`);
  mkdirSync(flags.folds, { recursive: true });
  if (!existsSync(file)) writeFileSync(file, JSON.stringify(fit(fold)));
  return JSON.parse(readFileSync(file, 'utf8'));
}

const scorers = Array.from({ length: FOLDS }, (_, fold) => scorerOf(modelWithout(fold)));
const rows = Object.entries(LEAST).map(([set, least]) => {
  const scored = cases.filter((item) => item.set === set && item.wanted.some(({ critical }) => critical));
  const recalls = scored.map((item) => {
    const shorten = shortener(item, scorers[folds.get(item.project)]);
    return BUDGETS.map((budget) => {
      const { critical, lost, rule } = recallOf(item, shorten(budget), budget);
      const losses = rule ? [rule] : lost.filter((fact) => fact.critical).map(({ any }) => any[0].slice(0, 120));
      if (flags.losses) for (const loss of losses) console.log(`${set} ${budget} ${item.name}: ${loss}`);
      return critical;
    });
  });
  const cells = BUDGETS.map((_, at) => {
    const recall = mean(recalls.map((ofCase) => ofCase[at]));
    if (flags.check && recall < least[at]) process.exitCode = 1;
    return `${recall.toFixed(3)}${recall < least[at] ? ` (under ${least[at]})` : ''}`;
  });
  return [set, scored.length, ...cells];
});
printTable(
  'Critical recall, cross-validated by project',
  ['set', 'cases', ...BUDGETS.map((budget) => `at ${budget}`)],
  rows,
);

if (!flags.check) writeFileSync(MODEL, `${JSON.stringify({ sources: SOURCES, ...fit() })}\n`);
