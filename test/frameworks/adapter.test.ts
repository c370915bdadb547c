import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { createAdapter } from '../../lib/frameworks/adapter.ts';
import { commandIn as commandOf } from '../../lib/history/conversation.ts';
import { ERROR_LINE, failingLog, passingLine, refIn } from '../support/failing-log.ts';
import { INVOICES } from '../support/invoices.ts';
import { testRun } from '../support/shorten.ts';
import { brokenStore, watchedStore } from '../support/watched-store.ts';

/** A stand-in framework in which a message is one step: its calls, each with its result. */
function mapStep(step, visitor) {
  for (const { callId = 'a', input } of step) visitor.call(callId, 'shell', input);
  return step.map((result) => ({ ...result, text: visitor.text({ callId: 'a', ...result }) }));
}

function adapterWith(options = {}) {
  const errors = [];
  const { rewrite, restoreTool } = createAdapter({ onError: (error) => errors.push(error), ...options });
  const asStep = (step) => [step].flat().map((result) => (typeof result === 'string' ? { text: result } : result));
  const send = async (steps) => (await rewrite(steps.map(asStep), mapStep)).flat().map(({ text }) => text);
  return { send, restore: restoreTool.run, errors };
}

const logs = (count, lines) => Array.from({ length: count }, (_, run) => failingLog(lines, run));
const SECRET = `ghp_${'k3Jd9Qx2Lm'.repeat(4).slice(0, 36)}`;

test('a result keeps its bytes whether the store breaks or recovers', async () => {
  const store = watchedStore();
  const { send, restore, errors } = adapterWith({ store });
  const history = logs(3, 500);
  const [first] = await send(history.slice(0, 1));
  store.isBroken = true;
  assert.deepEqual(await send(history.slice(0, 2)), [first, history[1]]);
  assert.equal(await restore({ ref: refIn(first), lines: '9:9' }), `${passingLine(9)}\n`);
  assert.equal(await restore({ ref: `sha256:${'0'.repeat(16)}` }), '[trc: cannot restore: the store failed]');
  assert.equal(errors.length, 3);
  store.isBroken = false;
  const sent = await send(history);
  assert.deepEqual(sent.slice(0, 2), [first, history[1]]);
  assert.ok(refIn(sent[2]));
});

test('a stated budget holds even with a broken store, and the text says what that cost', async () => {
  const { send, errors } = adapterWith({ store: brokenStore(), budgetChars: 700 });
  const [text] = await send([failingLog()]);
  assert.ok(text.length <= 700 && text.includes('not recoverable') && text.includes(ERROR_LINE));
  assert.equal(errors[0].code, 'STORE_UNAVAILABLE');
});

test('a run is compared with earlier runs of its own history only, and keeps its bytes', async () => {
  const heard = [];
  const { send } = adapterWith({ onResult: (result) => heard.push(result) });
  const step = (failed, edit) => ({ input: { command: 'pytest' }, text: testRun(failed, edit) });
  const history = [step([1, 2, 3], 0), step([2, 3, 4], 1), step([4], 2)];
  const early = await send(history.slice(0, 2));
  assert.doesNotMatch(early[0], /as before/);
  assert.match(early[1], /1 new failure, 2 as before, 1 no longer printed/);

  const [alone] = await send([history[1]]);
  assert.doesNotMatch(alone, /as before/);
  const late = await send(history);
  assert.deepEqual(late.slice(0, 2), early);
  assert.match(late[2], /no new failure, 1 as before, 2 no longer printed/);
  assert.deepEqual(await adapterWith().send(history), late);
  assert.equal(heard.length, 4);
});

test('conversations that share a call id do not share an answer', async () => {
  const { send } = adapterWith();
  const [[one], [other]] = await Promise.all([send([failingLog(500, 1)]), send([failingLog(500, 2)])]);
  assert.notEqual(refIn(one), refIn(other));
});

test('the next step stores again what the store lost, masked as before, and counts no saving', async () => {
  const store = watchedStore();
  const { send } = adapterWith({ store });
  const history = [`token ${SECRET}\n${failingLog(500)}`];
  const [text] = await send(history);
  await store.reset();
  assert.deepEqual(await send(history), [text]);
  const original = await store.read(refIn(text));
  for await (const chunk of original.chunks()) assert.ok(!Buffer.from(chunk).includes(SECRET));
  assert.equal((await store.stats()).totals.results, 0);
});

test('every ref restores from a store that holds only one original', async () => {
  const { send, restore } = adapterWith({ store: watchedStore({ storeMaxEntries: 1 }) });
  for (const [run, text] of (await send(logs(3, 500))).entries()) {
    assert.equal(await restore({ ref: refIn(text), lines: '99:99' }), `${passingLine(99, run)}\n`);
  }
});

test('refusing to store a secret is no failure, and does not let the original through', async () => {
  const store = watchedStore();
  const { send, errors } = adapterWith({ store, secrets: 'refuse', historyBudgetChars: 3000 });
  const sent = await send(logs(12, 500).map((log) => `token ${SECRET}\n${log}`));
  assert.ok(sent.every((text) => text.includes('not recoverable') && !text.includes(SECRET)));
  assert.deepEqual([errors, (await store.stats()).held.entries], [[], 0]);
});

test('a counter that throws lets the original through once and for all, even if onError throws too', async () => {
  let heard = 0;
  const onError = () => {
    heard += 1;
    throw new Error('the logger is down');
  };
  const { send } = adapterWith({ budgetTokens: 100, countTokens: () => assert.fail(), onError });
  for (const _ of [1, 2]) assert.deepEqual(await send([failingLog()]), [failingLog()]);
  assert.equal(heard, 1);
});

test('a message that cannot be read goes through alone', async () => {
  const { send, errors } = adapterWith();
  const [odd, log] = await send([{ text: 42 }, failingLog()]);
  assert.ok(odd === 42 && refIn(log));
  assert.equal(errors.length, 1);
});

test('protected text is cut at 100000 characters, to an exact start and a ref', async () => {
  const [text] = await adapterWith().send([{ text: failingLog(), input: { command: 'cat src/cases.js' } }]);
  assert.ok(text.length <= 100_000 && text.includes(failingLog().slice(0, 99_000)) && refIn(text));
});

test('JSON stays JSON within budget at a tiny budget, past a limit and once packed', async () => {
  const json = JSON.stringify({ rows: Array.from({ length: 2000 }, (_, id) => ({ id, tags: ['a "b"'] })) });
  const cases = [{ budgetChars: 30 }, { budgetChars: 400, maxDepth: 1 }, { historyBudgetChars: 400 }];
  for (const options of cases) {
    const { send, errors } = adapterWith(options);
    for (const text of await send([json, json, json, json])) {
      assert.ok(text.length <= (options.budgetChars ?? 400));
      JSON.parse(text);
    }
    assert.deepEqual(errors, []);
  }
});

test('even a number stays JSON when a history leaves no room for it', async () => {
  const sent = await adapterWith({ historyBudgetChars: 60 }).send(Array(12).fill('1234567890'));
  assert.ok(sent.join('').length <= 60);
  assert.deepEqual([JSON.parse(sent[0]), JSON.parse(sent.at(-1))], ['…', 1234567890]);
});

test('a packed result has its outcome, its failure and a ref that restores it', async () => {
  const { send, restore } = adapterWith({ historyBudgetChars: 7000 });
  const history = logs(3, 70).map((text) => ({ text, failed: true, exitCode: 2 }));
  const [oldest, , newest] = await send(history);
  assert.match(oldest, /^\[trc: packed 71 lines, exit 2, failed\. Rest: /);
  assert.ok(oldest.includes(ERROR_LINE) && oldest.length < history[0].text.length / 2);
  assert.equal(await restore({ ref: refIn(oldest), lines: '9:9' }), `${passingLine(9)}\n`);
  assert.equal(newest, history[2].text);
});

test('a restored page fits the history budget, so the model gets to read it', async () => {
  const { send, restore } = adapterWith({ historyBudgetChars: 3000 });
  const history = logs(20, 200);
  const page = await restore({ ref: refIn((await send(history))[0]) });
  assert.equal((await send([...history, { tool: 'restore_result', text: page }])).at(-1), page);
});

test('a result over half of the history budget is shortened to that, and not packed unread', async () => {
  const rows = Array.from({ length: 300 }, (_, row) => `src/part-${row}/index.ts:${row}: total`).join('\n');
  for (const command of ['grep -rn total src', 'cat src/index.ts']) {
    const [text] = await adapterWith({ historyBudgetChars: 4000 }).send([{ text: rows, input: { command } }]);
    assert.ok(text.length <= 2000 && text.length > 1500 && refIn(text), text);
  }
});

test('a budget of only a few results is still edited at most 5 times in 50 steps', async () => {
  const history = logs(50, 85);
  const { send } = adapterWith({ historyBudgetChars: 16_000 });
  let [before, edits] = [[], 0];
  for (let length = 1; length <= history.length; length += 1) {
    const sent = await send(history.slice(0, length));
    assert.ok(sent.join('').length <= 16_000 && sent.every((text) => text.includes(ERROR_LINE)));
    if (before.some((text, index) => text !== sent[index])) edits += 1;
    before = sent;
  }
  assert.ok(history[0].length > 3000 && edits <= 5, `${edits} edits`);
});

test('a file read and a restored page are not rationed', async () => {
  const text = failingLog(85, 99);
  const { send } = adapterWith({ historyBudgetChars: 16_000 });
  const newest = async (result) => (await send([...logs(5, 85), { text, ...result }])).at(-1);
  assert.ok(refIn(await newest({})));
  assert.equal(await newest({ input: { command: 'cat a.js' } }), text);
  assert.equal(await newest({ tool: 'restore_result' }), text);
});

test('the history budget holds at every step, and a new adapter gives the same bytes', async () => {
  const result = fc.record({ lines: fc.integer({ min: 1, max: 150 }), run: fc.nat(99), isRead: fc.boolean() });
  const steps = fc.array(fc.array(result, { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 10 });
  const property = fc.asyncProperty(steps, fc.integer({ min: 40, max: 9000 }), async (shapes, historyBudgetChars) => {
    const history = shapes.map((step) =>
      step.map(({ lines, run, isRead }, index) => ({
        callId: `${index}`,
        text: failingLog(lines, run),
        input: { command: isRead ? 'cat a.js' : 'npm test' },
      })),
    );
    const { send, errors } = adapterWith({ historyBudgetChars });
    let sent = [];
    for (let length = 1; length <= history.length; length += 1) {
      sent = await send(history.slice(0, length));
      assert.ok(sent.join('').length <= historyBudgetChars && sent.every((text) => text !== ''));
    }
    assert.deepEqual(await adapterWith({ historyBudgetChars }).send(history), sent);
    assert.deepEqual(errors, []);
  });
  await fc.assert(property, { seed: 6, numRuns: 15 });
});

test('the command is found under the names and shapes that shell tools use', () => {
  assert.equal(commandOf({ cmd: 'git diff' }), 'git diff');
  assert.equal(commandOf('{"command": "ls"}'), 'ls');
  assert.equal(commandOf({ command: ['bash', '-lc', "cat 'a b.ts'"] }), `bash -lc 'cat '\\''a b.ts'\\'''`);
  assert.equal(commandOf({ command: 'git', args: ['show', 'HEAD'] }), 'git show HEAD');
  assert.equal(commandOf({ commands: ['cd a', 'make'] }), 'cd a\nmake');
  for (const input of [undefined, null, '{broken', { command: 7 }, { query: 'x' }])
    assert.equal(commandOf(input), undefined);
});

test('a query or a listener that throws is reported, and the result is shortened all the same', async () => {
  const fail = (message) => () => assert.fail(message);
  const { send, errors } = adapterWith({ query: fail('query'), onResult: fail('listener') });
  assert.ok(refIn((await send([failingLog()]))[0]));
  assert.deepEqual(
    errors.map(({ message }) => message),
    ['query', 'listener'],
  );
});

test("the same call in another conversation gets that conversation's query", async () => {
  const { send } = adapterWith({ budgetChars: 1500, query: ({ messages }) => messages[0][0].text });
  for (const id of ['in_1333', 'in_1777']) assert.ok((await send([id, INVOICES]))[1].includes(id));
});

test("a tool's own options are checked at set-up, and named with the tool", () => {
  assert.throws(
    () => adapterWith({ perTool: { shell: { budgetChars: 0 } } }),
    /^CompressorError: perTool\.shell\.budgetChars must/,
  );
});
