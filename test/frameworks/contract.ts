import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hashOf } from '../../lib/base/hash.ts';
import { shortRef } from '../../lib/base/ref.ts';
import { memoryStore } from '../../lib/store/memory.ts';
import { ERROR_LINE, failingLog, passingLine, refIn } from '../support/failing-log.ts';
import { INVOICES, QUESTION, WANTED } from '../support/invoices.ts';
import { brokenStore, watchedStore } from '../support/watched-store.ts';

export const shell = (command = 'npm test') => ({ name: 'shell', args: { command } });
const restore = (original, selection) => ({
  name: 'restore_result',
  args: { ref: shortRef(hashOf(original)), ...selection },
});
const total = (texts) => texts.join('').length;

/** The steps at which a request does not start with the bytes of the one before. */
function cacheBreaks(requests) {
  const bytes = requests.map(({ tools, messages }) => [tools, ...messages].map((part) => JSON.stringify(part)).join());
  return bytes.flatMap((request, step) => (step === 0 || request.startsWith(bytes[step - 1]) ? [] : step));
}

function fiftySteps(converse, options) {
  const calls = Array.from({ length: 50 }, (_, run) => shell(`npm test ${run}`));
  // Some results are too small to shorten, and they are what fills a history.
  const outputOf = (run) => failingLog(run % 5 === 0 ? 400 : 70, run);
  return converse({ options, calls, execute: ({ command }) => outputOf(Number(command.slice(9))) });
}

/**
 * What every adapter promises, shown with the real framework and its own fake model.
 * `converse({ options, calls, execute, history })` runs an agent with a new adapter and a `shell` tool; the model
 * makes one of `calls` at each step. It gives the `requests` that the model got (`tools`, `messages` and the texts of
 * the `results` in them), the `history` that the application is left with, and the result texts `kept` in that.
 */
export function adapterContract(converse) {
  test('the model gets the error of a 200 KB log within budget, and restores a line that was left out', async () => {
    const log = failingLog();
    const calls = [shell(), restore(log, { lines: '1200:1200' })];
    const { requests, kept } = await converse({ options: { budgetChars: 1500 }, calls, execute: () => log });
    const [short, restored] = requests[2].results;
    assert.ok(log.length > 200_000 && short.length <= 1500);
    assert.ok(short.includes(ERROR_LINE) && !short.includes(passingLine(1200)));
    assert.ok(short.includes(`restore_result ref=${calls[1].args.ref}`));
    assert.equal(restored, `${passingLine(1200)}\n`);
    assert.equal(kept[0], log);
    assert.deepEqual(
      requests[0].tools.map(({ name }) => name),
      ['shell', 'restore_result'],
    );
  });

  test('the first result misses a fact, and one restore with a query gets it', async () => {
    const calls = [shell('list invoices'), restore(INVOICES, { query: QUESTION })];
    const { requests } = await converse({ options: { budgetChars: 2000 }, calls, execute: () => INVOICES });
    const [short, restored] = requests[2].results;
    assert.ok(!short.includes(WANTED.id) && short.includes(`ref=${calls[1].args.ref} query=`));
    assert.equal(restored, `/data/617: ${JSON.stringify(WANTED)}\n`);
  });

  test('with a query the first result has the fact, and stays as it was when the callback changes its mind', async () => {
    const queries = [QUESTION, 'in_1333'];
    const options = { budgetChars: 2000, query: () => queries.shift() };
    const { requests } = await converse({ options, calls: [shell('a'), shell('a')], execute: () => INVOICES });
    const [first, second] = requests[2].results;
    assert.ok(first.includes(WANTED.id) && second.includes('in_1333') && !second.includes(WANTED.id));
    assert.deepEqual(cacheBreaks(requests), []);
  });

  test('a restored page is not shortened, and a failed restore says why', async () => {
    const calls = [shell(), restore(failingLog(), {}), restore('never stored', {})];
    const { requests } = await converse({ options: { budgetChars: 500 }, calls, execute: () => failingLog() });
    const [, page, miss] = requests[3].results;
    assert.ok(page.length > 7000 && page.length <= 8000);
    assert.ok(page.startsWith(failingLog().slice(0, 7000)));
    assert.match(miss, /^\[trc: cannot restore: .*unknown/);
  });

  test('an object stays valid JSON, and keeps its error field', async () => {
    const rows = Array.from({ length: 3000 }, (_, id) => ({ id, state: 'ready' }));
    const execute = () => ({ rows, error: 'quota exceeded' });
    const { requests } = await converse({ options: { budgetChars: 900 }, calls: [shell('list')], execute });
    const [short] = requests[1].results;
    assert.ok(short.length <= 900);
    assert.equal(JSON.parse(short).error, 'quota exceeded');
  });

  test('the command in the arguments protects a file read', async () => {
    const calls = [shell('cat src/cases.js'), shell('npm test')];
    const { requests } = await converse({ options: {}, calls, execute: () => failingLog(1000) });
    const [read, run] = requests[2].results;
    assert.equal(read, failingLog(1000));
    assert.ok(refIn(run));
  });

  test('a tool that throws does not end the run', async () => {
    const execute = () => {
      throw new Error('boom');
    };
    const { requests, kept } = await converse({ options: {}, calls: [shell()], execute });
    assert.deepEqual(requests[1].results, kept);
  });

  test('over 50 steps each request starts with the one before, and each result is shortened once', async () => {
    const store = watchedStore();
    const { requests } = await fiftySteps(converse, { store });
    assert.equal(requests.length, 51);
    assert.deepEqual(cacheBreaks(requests), []);
    assert.deepEqual([store.writes, (await store.stats()).totals.results], [10, 10]);
  });

  test('under a history budget that breaks at most 5 times, and every call keeps its result', async () => {
    const { requests } = await fiftySteps(converse, { historyBudgetChars: 32_000 });
    const breaks = cacheBreaks(requests).length;
    assert.ok(breaks >= 1 && breaks <= 5, `${breaks} breaks`);
    for (const [step, { results }] of requests.entries()) {
      assert.equal(results.length, step);
      assert.ok(total(results) <= 32_000);
      assert.ok(results.every((text) => text.includes(ERROR_LINE)));
    }
    assert.match(requests[50].results[1], /^\[trc: packed 71 lines\. Rest: restore_result ref=/);
  });

  test('after a restart with an empty store, the bytes are the same and an old ref restores', async () => {
    const execute = () => failingLog();
    const before = await converse({ options: { store: memoryStore() }, calls: [shell()], execute });
    const calls = [restore(failingLog(), { lines: '77:77' })];
    const after = await converse({ options: { store: memoryStore() }, calls, execute, history: before.history });
    assert.deepEqual(after.requests[1].results, [before.requests[1].results[0], `${passingLine(77)}\n`]);
  });

  test('with a broken store the original goes through, and onError hears of it', async () => {
    const errors = [];
    const options = { store: brokenStore(), onError: (error) => errors.push(error.code) };
    const { requests } = await converse({ options, calls: [shell()], execute: () => failingLog() });
    assert.deepEqual(requests[1].results, [failingLog()]);
    assert.deepEqual(errors, ['STORE_UNAVAILABLE']);
  });

  test('a query is asked for once for each result, with the history up to its call, and onResult hears once', async () => {
    const [asked, heard] = [[], []];
    const options = {
      query: ({ toolName, input, messages }) => void asked.push([toolName, input, JSON.stringify(messages)]),
      perTool: { shell: { budgetChars: 700 } },
      budgetChars: 3000,
      onResult: (result) => heard.push(result),
    };
    const execute = ({ command }) => (command === 'make one' ? failingLog() : 'made two');
    const { requests } = await converse({ options, calls: [shell('make one'), shell('make two')], execute });
    assert.deepEqual(
      asked.map(([tool, input, history]) => [
        tool,
        input.command,
        history.includes('make two'),
        history.includes('made two'),
      ]),
      [
        ['shell', 'make one', false, false],
        ['shell', 'make two', true, false],
      ],
    );
    const [short] = requests[2].results;
    assert.ok(short.length <= 700);
    assert.deepEqual(
      heard.map(({ tool, status, inputChars, usedChars, ref }) => [tool, status, inputChars, usedChars, ref]),
      [
        ['shell', 'shortened', failingLog().length, short.length, hashOf(failingLog())],
        ['shell', 'unchanged', 8, 8, null],
      ],
    );
    assert.deepEqual([heard[0].family, heard[0].findings], ['log', []]);
  });

  test('a bad option is refused at set-up, by name', async () => {
    const bad = { historyBudgetChars: 0, budget: 5, keep: ['('], store: {}, onError: 'log', query: 'why', perTool: [] };
    for (const [option, value] of Object.entries(bad)) {
      await assert.rejects(converse({ options: { [option]: value }, calls: [] }), { code: 'BAD_OPTION', option });
    }
  });
}
