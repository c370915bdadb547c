import { compress, createCompressor } from 'tool-result-compressor';
import { compressorMiddleware } from 'tool-result-compressor/ai-sdk';
import { failingLog } from '../support/failing-log.ts';
import { atMost } from './targets.ts';
import { nodeProcess, printTable, race } from './timing.ts';

const SIZE = 100_000;
const TARGET = 0.25;
const WARM_UP_CALLS = 30;

const log = failingLog(2400).slice(-SIZE);
const rows = Array.from({ length: 1700 }, (_, id) => ({ id, name: `pod-${id}`, state: 'ready', restarts: id % 3 }));
const listing = rows.map(({ id, name }) => `src/area-${id % 40}/${name}.ts:${id}: const total = price * count;`);
const inputs = { log, JSON: JSON.stringify(rows), listing: listing.join('\n').slice(-SIZE) };

const prompt = Array.from({ length: 50 }, (_, run) => {
  const output = { type: 'text', value: failingLog(2400, run).slice(-SIZE) };
  return { role: 'tool', content: [{ type: 'tool-result', toolCallId: `${run}`, toolName: 'shell', output }] };
});
const middleware = compressorMiddleware();
const targeted = Object.entries(inputs).map(([kind, text]) => [`compress, 100 KB ${kind}`, () => compress(text)]);
const others = [
  ['the log, into a new memory store', () => createCompressor().compress(log)],
  ['the log, under a token budget', () => compress(log, { budgetTokens: 100, countTokens: (text) => text.length / 4 })],
  ['an adapter step over 50 such logs, all sent before', () => middleware.transformParams({ params: { prompt } })],
];

const works = [...targeted, ...others];
for (const [, work] of works) for (let call = 0; call < WARM_UP_CALLS; call += 1) await work();
const jobs = Object.fromEntries(works.map(([name, work]) => [name, () => work]));
const { start, ...times } = await race({ start: nodeProcess(['-e', '0']), ...jobs }, 21);

const table = Object.entries(times).map(([name, ms], index) => {
  const ratio = index < targeted.length ? atMost(TARGET, ms / start, `library, ${name}`) : (ms / start).toFixed(2);
  return [name, ms.toFixed(1), ratio];
});
printTable(`The library, warm (node -e 0 took ${start.toFixed(0)} ms)`, ['work', 'ms', 'ratio'], table);
