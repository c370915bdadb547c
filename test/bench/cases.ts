// The labelled cases, read from the folder beside the checkout, and the share of their facts that a text keeps.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters as plain } from 'node:util';
import { root } from '../support/cli.ts';
import { withPrefixes } from '../support/shorten.ts';

export const shared = process.env.TRC_SHARED ?? join(root, '../shared');
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

function ciCase(folder) {
  const facts = readJson(folder, 'ground_truth.json').required_signals.map(
    ({ value, aliases = [], file, importance }) => ({
      // A bare number would be found in any text.
      spellings: [value, ...aliases, file].map((text) => text?.trim()).filter((text) => text && /\D/.test(text)),
      importance,
    }),
  );
  return { family: 'log', exitCode: 1, facts, text: readFileSync(join(folder, 'raw.log'), 'utf8') };
}

function toolCase(folder) {
  const { facts, ...call } = readJson(folder, 'case.json');
  const spelt = facts.map(({ text, importance }) => ({ spellings: [text], importance }));
  return { ...call, facts: spelt, text: readFileSync(join(folder, 'output.txt'), 'utf8') };
}

export function loadCases(...sets) {
  return sets.flatMap((set) => {
    const parent = existsSync(set) ? set : join(shared, 'corpus', set);
    const folders = readdirSync(parent, { withFileTypes: true }).filter((entry) => entry.isDirectory());
    return folders.map(({ name }) => {
      const folder = join(parent, name);
      const found = existsSync(join(folder, 'raw.log')) ? ciCase(folder) : toolCase(folder);
      return { ...found, name, facts: found.facts.filter(holds(found, found.text)) };
    });
  });
}

function holds({ family }, text) {
  const squeezed = (part) => (family === 'json' ? part.replace(/\s+/g, '') : part.replace(/[ \t]+/g, ' '));
  const haystack = squeezed(plain(text));
  return ({ spellings }) => spellings.some((spelling) => haystack.includes(squeezed(spelling)));
}

function isJson(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** The facts that an output lost. One that is over budget, or JSON that no longer parses, lost them all. */
export function lostFacts(item, output, budget) {
  const isBroken = output.length > budget || (item.family === 'json' && isJson(item.text) && !isJson(output));
  const isKept = holds(item, isBroken ? '' : withPrefixes(output));
  return item.facts.filter((fact) => !isKept(fact));
}

/** The mean over cases of the share of critical facts kept. */
export function criticalRecall(cases, outputs, budget) {
  const critical = (facts) => facts.filter(({ importance }) => importance === 'critical').length;
  const shares = cases.flatMap((item, at) =>
    critical(item.facts) === 0 ? [] : 1 - critical(lostFacts(item, outputs[at], budget)) / critical(item.facts),
  );
  return mean(shares);
}
