// The labelled logs, and what the product makes of each: the lines that it would score, and their features.
import { join } from 'node:path';
import { stripVTControlCharacters as plain } from 'node:util';
import { ANY_REF } from '../../lib/base/ref.ts';
import { decide } from '../../lib/operations/decide.ts';
import { reportOf } from '../../lib/operations/outcome.ts';
import { readWhole } from '../../lib/operations/read.ts';
import { render, renderOriginal } from '../../lib/operations/render.ts';
import { shared } from '../bench/cases.ts';
import { requestFor } from '../support/shorten.ts';

const { caseFolders, judge, loadCase } = await import(join(shared, 'tools/cases.mjs'));

/** The weight of a log in the fit. Old Travis logs are many and alike, and modern tools are what agents run. */
const SETS = [
  { set: 'ci', folder: join(shared, 'corpus/ci/logchunks'), weight: 0.6 },
  { set: 'ci', folder: join(shared, 'corpus/ci/bugswarm'), weight: 1 },
  { set: 'ci', folder: join(shared, 'corpus/ci/cidiff'), weight: 1 },
  { set: 'logdx', folder: join(shared, 'corpus/logdx'), weight: 2 },
  { set: 'tools and reports', folder: join(shared, 'corpus/tools'), weight: 1.5 },
  { set: 'tools and reports', folder: join(shared, 'corpus/reports'), weight: 1.5 },
  { set: 'shapes', folder: join(shared, 'corpus/shapes'), weight: 1 },
  { set: 'runs', folder: join(import.meta.dirname, 'runs'), weight: 1 },
];
/** The credit that the model's file carries. */
export const SOURCES = [
  'LogChunks, by Brandt, Panichella, Zaidman and Beller (CC BY 4.0)',
  "BugSwarm's analyzer tests, © 2019 University of California (BSD-3-Clause)",
  "CiDiff's breakages, © 2025 Nicolas Hubner and Jean-Rémy Falleri (Apache-2.0)",
  'LogDx-CI, by Bowen Qin (CC BY 4.0)',
  "this project's model-labelled runs",
];
/** LogDx names a case `tool-project-001`, and has one project under two names. */
const LOGDX_PROJECT = /^[^-]+-([^-]+)/;
const SAME_PROJECT = { hf: 'transformers', tsc: 'typescript', 'commander.js': 'commander' };

export function loadCases() {
  return SETS.flatMap(({ set, folder, weight }) =>
    caseFolders([folder]).map((path) => {
      const item = loadCase(path);
      return { ...item, set, weight, project: projectOf(item, set), text: item.bytes.toString() };
    }),
  );
}

function projectOf({ name, project, source }, set) {
  const real = set === 'shapes' ? /click|commander|ufo|pflag|semver|cjson/i.exec(source ?? '')?.[0] : undefined;
  const named = (set === 'logdx' ? LOGDX_PROJECT.exec(name)[1] : (real ?? project)).toLowerCase().replace('@', '/');
  return SAME_PROJECT[named] ?? named;
}

const requestOf = ({ command, exitCode }, options) => requestFor({ command, exitCode, ...options });

/** Reads a case once, with this model, and returns a function that shortens it to any budget up to 4000. */
export function shortener(item, model) {
  const request = requestOf(item, { budgetChars: 4000 });
  const reading = readWhole(
    item.text,
    { ...request, settings: { ...request.settings, model } },
    { keep: [], drop: [] },
  );
  return (budgetChars) => {
    const within = requestOf(item, { budgetChars });
    const decision = decide(reading, within);
    const outcome =
      decision.kind === 'pass'
        ? renderOriginal(reading, decision)
        : render(reading, decision, { ref: ANY_REF }, within);
    return reportOf(outcome).text;
  };
}

export const recallOf = (item, text, budget) => judge(item, Buffer.from(text), budget);

/** The case as a training example. Nothing if the model is not asked about it, or sees none of its facts. */
export function exampleOf(item) {
  let seen = null;
  const capture = (lines, features) => {
    seen = { lines: lines.map(({ number, body, text }) => ({ number, body, text })), features };
    return new Float64Array(lines.length);
  };
  if (item.family === 'log') shortener(item, capture)(1000);
  const facts = seen ? factsAmong(seen.lines, item) : [];
  return facts.length > 0 ? { ...seen, facts, project: item.project, weight: item.weight } : undefined;
}

/** Each fact as the lines that hold it, with its share of the log's target. */
function factsAmong(lines, { wanted, chunkLines }) {
  const squeeze = (text) => plain(text).replace(/[ \t]+/g, ' ');
  const texts = lines.map(({ text }) => squeeze(text));
  const inChunk = (at) => chunkLines && lines[at].number >= chunkLines[0] && lines[at].number <= chunkLines[1];
  const placesOf = ({ any }) => {
    const needles = any.map(squeeze);
    const places = [...texts.keys()].filter((at) => needles.some((needle) => texts[at].includes(needle)));
    return places.some(inChunk) ? places.filter(inChunk) : places;
  };
  const shares = (facts, total) => facts.map((fact) => ({ places: placesOf(fact), share: total / facts.length }));
  const critical = shares(
    wanted.filter((fact) => fact.critical),
    1,
  );
  if (critical.every(({ places }) => places.length === 0)) return [];
  const important = shares(
    wanted.filter((fact) => !fact.critical),
    0.15,
  );
  return [...critical, ...important].filter(({ places }) => places.length > 0);
}
