// Scores this product and its peers as whole processes, and writes docs/recall.md and its chart.
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { root, trc } from '../support/cli.ts';
import { loadCases, shared } from './cases.ts';
import { chartOf } from './chart.ts';
import { PEER_VERSION, peerFolder } from './peer.ts';
import { tableOf } from './timing.ts';

const BUDGETS = [500, 1000, 2000, 4000, 8000];
const SETS = { 'CI logs': ['logdx'], 'Tool output': ['tools', 'reports'] };
const peer = `node ${JSON.stringify(join(shared, 'tools/tokenjuice.mjs'))}`;
/** Each tool's ways to run. It gets the best score of them. */
const TOOLS = {
  'tool-result-compressor': [undefined],
  'tokenjuice, tuned': [`${peer} --fill`, `${peer} --errors`, `${peer} --fill --errors`],
  'tokenjuice, as shipped': [peer],
  tail: ['tail'],
  'head and tail': ['head-tail'],
  grep: ['grep'],
};
const env = { ...process.env, NODE_EXTRA_CA_CERTS: '', TOKENJUICE_DIR: peerFolder() };

function score(sets, budget, way) {
  const flags = way ? ['--with', way] : [];
  const args = [
    join(shared, 'tools/score.mjs'),
    ...sets.map((set) => join(shared, 'corpus', set)),
    '--budget',
    budget,
    ...flags,
  ];
  // The scorer exits 1 when a peer changes protected text, and still prints the recall.
  return new Promise((resolve, reject) => {
    execFile(process.execPath, args, { cwd: root, env }, (error, stdout) => {
      const recall = /critical recall ([\d.]+)/.exec(stdout)?.[1];
      if (recall) resolve(Number(recall));
      else reject(error);
    });
  });
}

async function panelOf([title, sets]) {
  const recalls = [];
  for (const ways of Object.values(TOOLS)) {
    recalls.push([]);
    for (const budget of BUDGETS)
      recalls.at(-1).push(Math.max(...(await Promise.all(ways.map((way) => score(sets, budget, way))))));
  }
  const cases = loadCases(...sets).filter(({ facts }) => facts.length > 0).length;
  return { title: `${title} (${cases} cases)`, recalls };
}

function reductionRows() {
  const tokensOf = (text) => countTokens(text, { disallowedSpecial: new Set() });
  const measured = loadCases('logdx', 'tools', 'reports').map(({ family, text, command, exitCode }) => {
    const hints = [...(command ? ['--command', command] : []), '--exit-code', String(exitCode)];
    const { stdout } = trc(['compress', ...hints], { input: text });
    if (family === 'untouched' && stdout !== text) throw new Error(`protected text changed: ${command}`);
    return { family, sizes: [text.length, stdout.length, tokensOf(text), tokensOf(stdout)] };
  });
  return Object.entries({
    logs: 'log',
    JSON: 'json',
    listings: 'listing',
    protected: 'untouched',
    '**all**': undefined,
  }).map(([name, family]) => {
    const cases = measured.filter((item) => !family || item.family === family);
    const [charsIn, charsOut, tokensIn, tokensOut] = [0, 1, 2, 3].map((at) =>
      cases.reduce((sum, { sizes }) => sum + sizes[at], 0),
    );
    const fewer = (before, after) => `${(100 - (100 * after) / before).toFixed(1)}%`;
    return [
      name,
      cases.length,
      charsIn,
      charsOut,
      fewer(charsIn, charsOut),
      tokensIn,
      tokensOut,
      fewer(tokensIn, tokensOut),
    ];
  });
}

const panels = await Promise.all(Object.entries(SETS).map(panelOf));
const names = Object.keys(TOOLS);
const recallTables = panels.map(({ title, recalls }) =>
  tableOf(
    [title, ...BUDGETS],
    recalls.map((values, tool) => [names[tool], ...values.map((recall) => recall.toFixed(2))]),
  ),
);
const page = `# What it keeps

\`npm run bench -- peers\` writes this page. *Critical recall* is the share of a case's critical facts, those without
which an agent cannot take the right next step, that stand verbatim in the output, averaged over cases. An output that
is over budget, or JSON that no longer parses, scores 0.

![Critical recall by budget](recall.svg)

${recallTables.join('\n\n')}

tokenjuice is version ${PEER_VERSION}. *Tuned* is the best of three overrides of its rules: to fill the budget, to keep lines with an
error word where it has no rule for a tool, and both. *grep* keeps the last lines that hold an error word.

## Size with default settings

Each case with its command and exit code, and no budget. Tokens are those of \`o200k_base\`, counted by gpt-tokenizer.
Every protected case came back unchanged.

${tableOf(['Cases', 'Count', 'Characters in', 'Out', 'Fewer', 'Tokens in', 'Out', 'Fewer'], reductionRows())}

## How far this goes

- **These cases were seen during development**, so the figures are upper bounds. [Benchmarks](benchmarks.md#recall) has
  the first scores on output that was not.
- The CI logs are real failed GitHub Actions jobs from *LogDx-CI: Benchmarking Log Reduction Tools for LLM Root-Cause
  Diagnosis* by Bowen Qin (CC-BY-4.0). A model drafted their labels and that author verified them.
- The tool output is from small generated projects and from cases modelled on bug reports. It is model-labelled.
- No live model's task success or bill was measured.
`;
writeFileSync(join(root, 'docs/recall.md'), page);
writeFileSync(join(root, 'docs/recall.svg'), chartOf(BUDGETS, names, panels));
console.log(`\n${page}`);
