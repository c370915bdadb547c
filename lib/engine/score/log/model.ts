// The fitted model: a weight for each known word, and boosted trees over the features. `npm run fit` writes its file.
import type { LineModel } from '../../contract.ts';
import { termsOf, wordFeatures } from './features.ts';

/** Lists of numbers are text with commas, which costs a process next to nothing until it reads a log. */
export interface Model {
  /** The known terms, with spaces between them, and the weight of each. */
  readonly terms: string;
  readonly weights: string;
  /** The names of the features, which the trees refer to by place. */
  readonly features: readonly string[];
  /**
   * Each tree is a list of splits, four numbers each: a feature, a threshold, and where to go if the value is at most
   * the threshold or above it. An even number there is the place of the next split, and an odd one is a leaf whose
   * score is half of it, rounded down.
   */
  readonly trees: readonly string[];
}

/** A score that is lower by one is this much less likely: e to the power of -1/64. */
const STEP = 0.9844964370054085;
const MAX_STEPS = 2048;

export function modelOf(model: Model): LineModel {
  let trees: readonly Int32Array[] | undefined;
  const wordScoresOf = wordScorerOf(model);
  return (lines, features) => {
    trees ??= model.trees.map((tree) => new Int32Array(JSON.parse(`[${tree}]`)));
    const all = { ...features, ...wordFeatures(wordScoresOf(lines)) };
    const columns = model.features.map((name) => all[name] as Int32Array);
    const scores = new Int32Array(lines.length);
    for (const tree of trees) addTree(tree, columns, scores);
    return softmax(scores);
  };
}

export function wordScorerOf({
  terms,
  weights,
}: Pick<Model, 'terms' | 'weights'>): (lines: Parameters<LineModel>[0]) => Int32Array {
  const known = new Map<string, number>();
  return (lines) => {
    if (known.size === 0) {
      const numbers: number[] = JSON.parse(`[${weights}]`);
      terms.split(' ').forEach((term, at) => void known.set(term, numbers[at] as number));
    }
    return new Int32Array(
      lines.map(({ body }) => termsOf(body).reduce((sum, term) => sum + (known.get(term) ?? 0), 0)),
    );
  };
}

function addTree(tree: Int32Array, columns: readonly Int32Array[], scores: Int32Array): void {
  for (let line = 0; line < scores.length; line += 1) {
    let at = 0;
    do {
      const value = (columns[tree[at] as number] as Int32Array)[line] as number;
      at = tree[value <= (tree[at + 1] as number) ? at + 2 : at + 3] as number;
    } while ((at & 1) === 0);
    scores[line] = (scores[line] as number) + (at >> 1);
  }
}

/** Uses only multiplication, since `Math.exp` may round differently from one engine to the next. */
function softmax(scores: Int32Array): Float64Array {
  const powers = new Float64Array(MAX_STEPS + 1).fill(1);
  for (let at = 1; at <= MAX_STEPS; at += 1) powers[at] = (powers[at - 1] as number) * STEP;
  const best = scores.reduce((most, score) => Math.max(most, score), scores[0] ?? 0);
  const weights = Float64Array.from(scores, (score) => powers[Math.min(best - score, MAX_STEPS)] as number);
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => weight / total);
}
