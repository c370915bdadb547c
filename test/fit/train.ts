import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { wordFeatures } from '../../lib/engine/score/log/features.ts';
import { wordScorerOf } from '../../lib/engine/score/log/model.ts';
import { fitWords, indexTerms } from './words.ts';

export const FOLDS = 5;
/** A score of 64 is a factor of e, as `model.ts` has it. */
const SCALE = 64;

/** Deals the projects out to the folds in a seeded order, so that each fold gets its share of every set. */
export function foldsOf(cases) {
  const random = seeded(7);
  const ranked = [...new Map(cases.map(({ project, set, weight }) => [project, `${set} ${weight}`]))].map(
    ([project, set]) => ({ project, set, rank: random() }),
  );
  ranked.sort((a, b) => (a.set === b.set ? a.rank - b.rank : a.set < b.set ? -1 : 1));
  return new Map(ranked.map(({ project }, at) => [project, at % FOLDS]));
}

function seeded(seed) {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

/** Keeps every line with a fact and a sample of the others. A row `stands` for as many lines as were passed over for it. */
function sampleRows({ lines, features, facts }, random) {
  const targets = new Float64Array(lines.length);
  for (const { places, share } of facts) for (const at of places) targets[at] += share / places.length;
  const total = targets.reduce((sum, target) => sum + target, 0);
  return [...lines.keys()].flatMap((at) => {
    const isNear = targets.subarray(Math.max(0, at - 4), at + 5).some((target) => target > 0);
    const isLikely =
      features.inFailedStep[at] &&
      (features.grade[at] > 0 || features.standing[at] >= 0 || Math.abs(features.toVerdict[at]) < 40);
    const chance = isNear || lines.length < 100 ? 1 : isLikely ? 0.4 : 0.1;
    return random() < chance ? [{ at, stands: 1 / chance, target: targets[at] / total }] : [];
  });
}

/** Returns a function that fits a model to all examples but those of one fold, or with no fold to all. */
export function trainer(examples, folds, python) {
  const random = seeded(11);
  for (const example of examples) example.rows = sampleRows(example, random);
  const terms = indexTerms(examples);
  const foldOf = ({ project }) => folds.get(project);
  const wordModels = new Map();
  const wordsWithout = (...left) => {
    const key = [...new Set(left)].sort().join();
    if (!wordModels.has(key))
      wordModels.set(
        key,
        fitWords(
          examples.filter((example) => !left.includes(foldOf(example))),
          terms,
        ),
      );
    return wordModels.get(key);
  };
  const scorers = new Map();
  const scorerFor = (words) => scorers.get(words) ?? scorers.set(words, wordScorerOf(words)).get(words);
  return (heldOut) => {
    const training = examples.filter((example) => foldOf(example) !== heldOut);
    // The trees must learn how far to trust the words on projects that the words have not seen.
    const featuresOf = (example) => ({
      ...example.features,
      ...wordFeatures(scorerFor(wordsWithout(foldOf(example), heldOut ?? foldOf(example)))(example.lines)),
    });
    return { ...wordsWithout(heldOut), ...fitTrees(training, training.map(featuresOf), python) };
  };
}

function fitTrees(examples, tables, python) {
  const names = Object.keys(tables[0]);
  const rows = examples.flatMap(({ rows, weight }, log) => rows.map((row) => ({ ...row, log, weight })));
  const values = new Int32Array(rows.length * names.length);
  names.forEach((name, column) => {
    for (let row = 0; row < rows.length; row += 1)
      values[row * names.length + column] = tables[rows[row].log][name][rows[row].at];
  });
  const folder = mkdtempSync(join(tmpdir(), 'trc-fit-'));
  try {
    writeFileSync(join(folder, 'features'), values);
    writeFileSync(
      join(folder, 'rows'),
      Float64Array.from(rows.flatMap(({ log, stands, target, weight }) => [log, stands, target, weight])),
    );
    const printed = execFileSync(python, [join(import.meta.dirname, 'trees.py'), folder], { maxBuffer: 1 << 26 });
    return {
      features: names,
      trees: JSON.parse(printed)
        .filter((root) => root.left_child)
        .map(flattened),
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** A tree of LightGBM's in the form that `model.ts` describes. */
function flattened(root) {
  const splits = [];
  const visit = (node) => {
    if (!node.left_child) return 2 * Math.round(SCALE * node.leaf_value) + 1;
    const at = splits.push(node.split_feature, Math.floor(node.threshold), 0, 0) - 4;
    splits[at + 2] = visit(node.left_child);
    splits[at + 3] = visit(node.right_child);
    return at;
  };
  visit(root);
  return splits.join();
}
