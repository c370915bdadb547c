// What a query adds to compress as a whole process, and whether a hit in a huge log is found in bounded memory.
import { appendFileSync, readFileSync } from 'node:fs';
import { times, word } from '../support/shorten.ts';
import { realLog } from './logs.ts';
import { fileOf, measure } from './measure.ts';
import { atMost, miss } from './targets.ts';
import { median, printTable } from './timing.ts';

const MOST_RATIO = 1.3;
/** Single runs differ by more than a query adds. */
const ROUNDS = 21;
const HIT = 'served request 11bbe6d7ff95b893 from the cache';

const order = (at) => ({ id: at, customer: `${word(at)} Ltd`, status: 'shipped', note: `order of ${at % 97} items` });
const orders = times(110_000, order);
const rows = times(210_000, (at) => Object.values(order(at)).join());
// Each question has words that nearly every unit holds, which is the costly case.
const ABOUT_ORDERS = `When was the order of customer ${word(617)} shipped?`;
const INPUTS = [
  ['real CI logs', realLog(1e7), 'Which test failed to download the package, and with what error?'],
  ['JSON', fileOf(JSON.stringify({ orders })), ABOUT_ORDERS],
  ['JSON Lines', fileOf(orders.map((record) => JSON.stringify(record)).join('\n')), ABOUT_ORDERS],
  ['CSV', fileOf(['id,customer,status,note', ...rows].join('\n')), ABOUT_ORDERS],
];

const table = [];
for (const [name, file, query] of INPUTS) {
  const runs = times(ROUNDS, () => [measure(['compress', file]), measure(['compress', file, '--query', query])]);
  const ms = { plain: median(runs.map(([run]) => run.cpuMs)), asked: median(runs.map(([, run]) => run.cpuMs)) };
  const ratio = atMost(MOST_RATIO, ms.asked / ms.plain, `query, ${name}`);
  table.push([name, ms.plain.toFixed(0), ms.asked.toFixed(0), ratio]);
}
printTable('A query at 10 MB', ['input', 'without, CPU ms', 'with, CPU ms', 'ratio'], table);

const half = readFileSync(realLog(5e7));
const huge = fileOf(half);
appendFileSync(huge, `\n${HIT}\n`);
appendFileSync(huge, half);
const asked = measure(['compress', huge, '--query', 'What happened to request 11bbe6d7ff95b893?']);
const isFound = asked.stdout.includes(HIT);
if (!isFound) miss('query, the line in the 100 MB log was not found');
const memory = [isFound, measure(['compress', huge]).peakMiB, asked.peakMiB];
printTable('One line in a 100 MB log', ['found', 'without a query, peak MiB', 'with one, peak MiB'], [memory]);
