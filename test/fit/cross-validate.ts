// Scores each case with a model that was fitted without its project. FIT_PYTHON names a Python that has LightGBM.
// FIT_FOLDS names a folder that keeps the folds' models and gives them back, to try a change that touches no feature.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { modelOf } from '../../lib/engine/score/log/model.ts';
import { mean } from '../bench/cases.ts';
import { exampleOf, loadCases, recallOf, shortener } from './logs.ts';
import { FOLDS, foldsOf, trainer } from './train.ts';

export const BUDGETS = [1000, 2000, 4000];
const { FIT_PYTHON = 'python3', FIT_FOLDS } = process.env;

const cases = loadCases();
const folds = foldsOf(cases);
let fitWithout = null;
let models = null;

/** A model of all cases but those of one fold, or with no fold of all. */
export function fit(fold) {
  fitWithout ??= trainer(
    cases.flatMap((item) => exampleOf(item) ?? []),
    folds,
    FIT_PYTHON,
  );
  return fitWithout(fold);
}

function modelWithout(fold) {
  if (!FIT_FOLDS) return fit(fold);
  const file = join(FIT_FOLDS, `${fold}.json`);
  mkdirSync(FIT_FOLDS, { recursive: true });
  if (!existsSync(file)) writeFileSync(file, JSON.stringify(fit(fold)));
  return JSON.parse(readFileSync(file, 'utf8'));
}

/** A set's number of cases, its critical recall at each budget, and a line for each critical fact that was lost. */
export function crossValidate(set) {
  models ??= Array.from({ length: FOLDS }, (_, fold) => modelOf(modelWithout(fold)));
  const scored = cases.filter((item) => item.set === set && item.wanted.some(({ critical }) => critical));
  const losses = [];
  const ofCases = scored.map((item) => {
    const shorten = shortener(item, models[folds.get(item.project)]);
    return BUDGETS.map((budget) => {
      const { critical, lost, rule } = recallOf(item, shorten(budget), budget);
      const facts = lost.filter((fact) => fact.critical).map(({ any }) => any[0].slice(0, 120));
      losses.push(...(rule ? [rule] : facts).map((loss) => `${set} ${budget} ${item.name}: ${loss}`));
      return critical;
    });
  });
  return { count: scored.length, recalls: BUDGETS.map((_, at) => mean(ofCases.map((ofCase) => ofCase[at]))), losses };
}
