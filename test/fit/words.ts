// The word score: a linear model over a line's terms, fitted with the same softmax over each log as the trees.
import { termsOf } from '../../lib/engine/score/log/features.ts';

const LEAST_PROJECTS = 3;
const KEPT_TERMS = 2600;
const EPOCHS = 6;
const RATE = 0.12;
const DAMPING = 0.05;
/** The weights are stored as whole numbers. */
const SCALE = 32;
/** Parts of home folders and made-up hosts, which say where a log was made and nothing about it. */
const PLACES = ['home', 'users', 'dev', 'runner', 'travis', 'srv', 'example'];

/** Gives each sampled row its terms as numbers, and returns the terms. A project's name is never one of them. */
export function indexTerms(examples) {
  const projects = new Map();
  for (const example of examples) {
    example.rowTerms = example.rows.map(({ at }) => termsOf(example.lines[at].body));
    for (const term of example.rowTerms.flat())
      projects.set(term, (projects.get(term) ?? new Set()).add(example.project));
  }
  const all = new Set(examples.map(({ project }) => project));
  // A project may be called "ok" or "java-patterns". A word that many others use is not its name.
  const isOrdinary = (word) => projects.get(word)?.size > all.size / 8;
  const names = new Set([
    ...PLACES,
    ...[...all].flatMap((project) => project.split(/[^a-z]+/)).filter((word) => !isOrdinary(word)),
  ]);
  const isUsable = ([term, users]) =>
    users.size >= LEAST_PROJECTS && (term[0] === '~' || !term.split(/[_^]/).some((word) => word && names.has(word)));
  const terms = [...projects]
    .filter(isUsable)
    .map(([term]) => term)
    .sort();
  const ids = new Map(terms.map((term, id) => [term, id]));
  for (const example of examples)
    example.rowTerms = example.rowTerms.map((row) => Int32Array.from(row.flatMap((term) => ids.get(term) ?? [])));
  return terms;
}

/** Fits on the terms that several of these projects use, keeps the weightiest, and fits those again. */
export function fitWords(examples, terms) {
  const projects = terms.map(() => new Set());
  for (const { rowTerms, project } of examples)
    for (const row of rowTerms) for (const id of row) projects[id].add(project);
  const first = descend(
    examples,
    projects.map((users) => users.size >= LEAST_PROJECTS),
  );
  const ids = [...terms.keys()]
    .sort((a, b) => Math.abs(first[b]) - Math.abs(first[a]))
    .slice(0, KEPT_TERMS)
    .sort((a, b) => a - b);
  const kept = new Set(ids);
  const weights = descend(
    examples,
    terms.map((_, id) => kept.has(id)),
  );
  return {
    terms: ids.map((id) => terms[id]).join(' '),
    weights: ids.map((id) => Math.round(SCALE * weights[id])).join(),
  };
}

/** AdaGrad, one log at a time. */
function descend(examples, isUsed) {
  const weights = new Float64Array(isUsed.length);
  const squares = new Float64Array(isUsed.length);
  const gradient = new Float64Array(isUsed.length);
  for (let epoch = 0; epoch < EPOCHS; epoch += 1) {
    // A stride visits the logs in a fixed order that mixes the projects.
    for (let step = 0; step < examples.length; step += 1) {
      const { rows, rowTerms, weight } = examples[(step * 7919 + epoch) % examples.length];
      const odds = rowTerms.map((row, at) => rows[at].stands * Math.exp(row.reduce((sum, id) => sum + weights[id], 0)));
      const total = odds.reduce((sum, value) => sum + value, 0);
      rowTerms.forEach((row, at) => {
        const error = weight * (odds[at] / total - rows[at].target);
        for (const id of row) gradient[id] += error;
      });
      for (const row of rowTerms) {
        for (const id of row) {
          if (gradient[id] === 0) continue;
          squares[id] += gradient[id] ** 2;
          if (isUsed[id]) weights[id] -= (RATE * gradient[id]) / Math.sqrt(DAMPING + squares[id]);
          gradient[id] = 0;
        }
      }
    }
  }
  return weights;
}
