// What a turn of `history` costs, on the calls and results of recorded conversations.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { createCompressor } from 'tool-result-compressor';
import { bareEnv, bin } from '../support/cli.ts';
import { shared } from './cases.ts';
import { bodyOf, CHARS_PER_CALL, exchangeOf } from './conversation.ts';
import { atMost } from './targets.ts';
import { median, printTable, race } from './timing.ts';

const FOLDER = join(shared, 'corpus/conversations');
const RESULTS = 500;
/** Each adds one result, and the middle one has `RESULTS`. */
const TURNS = 60;
const WARM_UP_TURNS = 30;
const MOST = { warm: 3, process: 4, cold: 12 };

/** Calls with distinct results, from every fourth conversation so that all agents have a part. */
function recordedCalls() {
  const byText = new Map();
  const files = readdirSync(FOLDER).filter((name) => name.endsWith('.jsonl.gz'));
  for (const file of files.sort().filter((_, at) => at % 4 === 0)) {
    const jsonLines = gunzipSync(readFileSync(join(FOLDER, file))).toString();
    const lines = jsonLines
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
    const made = new Map(lines.flatMap(({ calls = [] }) => calls).map((call) => [call.id, call]));
    for (const { id, text, isError } of lines.filter((line) => line.role === 'tool' && made.has(line.id))) {
      const { tool, input } = made.get(id);
      byText.set(text, { name: tool, input, text, isError: Boolean(isError) });
    }
  }
  return [...byText.values()].map((call, at) => ({ ...call, id: `call_${at}` }));
}

/** `count` of the calls, in their order and with the same mix of sizes. */
function sampleOf(calls, count) {
  const bySize = calls.toSorted((a, b) => a.text.length - b.text.length);
  const picked = new Set(
    Array.from({ length: count }, (_, at) => bySize[Math.floor(((at + 0.5) * calls.length) / count)]),
  );
  return calls.filter((call) => picked.has(call));
}

async function timed(work) {
  const start = performance.now();
  const value = await work();
  return { ms: performance.now() - start, value };
}

/** Grows the conversation by one call a turn. Gives the medians of what `turn` timed, over the turns with no edit. */
async function overTurns(calls, turn) {
  const first = calls.length - TURNS - WARM_UP_TURNS;
  const body = bodyOf(calls.slice(0, first));
  const turns = [];
  for (const call of calls.slice(first)) {
    body.messages.push(...exchangeOf(call));
    turns.push(await turn(body));
  }
  const quiet = turns.slice(WARM_UP_TURNS).filter(({ report }) => report.packed > 0 && !report.edited);
  return { ms: median(quiet.map(({ ms }) => ms)), floor: median(quiet.map(({ floor }) => floor)) };
}

function inLibrary(calls, historyBudgetChars) {
  const compressor = createCompressor();
  return overTurns(calls, async (body) => {
    const { ms, value } = await timed(() => compressor.history(body, { historyBudgetChars }));
    return { ms, report: value.report, floor: (await timed(() => JSON.stringify(body))).ms };
  });
}

/** Times from the first byte written to the last one read. */
async function throughProcess(calls, budget) {
  const env = bareEnv();
  const args = [bin, 'history', '--history-budget-chars', `${budget}`];
  const trc = spawn(process.execPath, args, { env, cwd: env.HOME, stdio: ['pipe', 'pipe', 'inherit'] });
  const closed = once(trc, 'close');
  const printed = trc.stdout[Symbol.asyncIterator]();
  async function ask(line) {
    trc.stdin.write(line);
    const chunks = [];
    while (chunks.at(-1)?.at(-1) !== 0x0a) {
      const { value, done } = await printed.next();
      if (done) throw new Error('trc history ended without an answer');
      chunks.push(value);
    }
    return chunks;
  }
  try {
    return await overTurns(calls, async (body) => {
      const line = Buffer.from(`${JSON.stringify(body)}\n`);
      const json = line.toString();
      const { ms, value } = await timed(() => ask(line));
      const { report } = JSON.parse(Buffer.concat(value).toString());
      return { ms, report, floor: (await timed(() => JSON.stringify(JSON.parse(json)))).ms };
    });
  } finally {
    trc.stdin.end();
    await closed;
  }
}

const fromCold = (calls) => () => {
  const [compressor, body] = [createCompressor(), structuredClone(bodyOf(calls))];
  return () => compressor.history(body, { historyBudgetChars: calls.length * CHARS_PER_CALL });
};

async function main() {
  const recorded = recordedCalls();
  const growing = sampleOf(recorded, RESULTS + TURNS / 2);
  const budget = RESULTS * CHARS_PER_CALL;
  const warm = await inLibrary(growing, budget);
  const piped = await throughProcess(growing, budget);
  const all = sampleOf(recorded, RESULTS);
  const cold = await race({ ms: fromCold(all), floor: fromCold(sampleOf(all, RESULTS / 10)) }, 11);

  const rows = [
    ['a warm turn with no edit', '`JSON.stringify` of the body', warm, MOST.warm],
    ['the same through `trc history`', 'parsing and printing the body', piped, MOST.process],
    ['from cold', 'a tenth of the results and of the budget', cold, MOST.cold],
  ].map(([work, against, { ms, floor }, most]) => [
    work,
    ms.toFixed(1),
    against,
    floor.toFixed(1),
    atMost(most, ms / floor, `history, ${work}`),
  ]);
  const chars = all.reduce((sum, { text }) => sum + text.length, 0);
  const title = `A turn at ${RESULTS} results (${chars} characters, under a history budget of ${budget})`;
  printTable(title, ['work', 'ms', 'against', 'ms', 'ratio'], rows);
}

if (existsSync(FOLDER)) await main();
else console.log(`\nThe cost of a turn was skipped: there is no ${FOLDER}`);
