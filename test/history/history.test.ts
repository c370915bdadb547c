import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import Ajv from 'ajv';
import fc from 'fast-check';
import { createCompressor } from '../../lib/api/compressor.ts';
import { namesIn } from '../../lib/history/names.ts';
import { root } from '../support/cli.ts';
import { bodyOf, CALLS, FORMATS } from '../support/conversations.ts';
import { failingLog, passingLine, refIn } from '../support/failing-log.ts';
import { times } from '../support/pack.ts';
import { brokenStore } from '../support/watched-store.ts';

const { read, succeeded, failed, unsettled, run } = CALLS;
const isReport = new Ajv().compile(JSON.parse(readFileSync(join(root, 'schema/history-report.v1.json'), 'utf8')));
const countTokens = (text) => text.match(/\w{1,4}|\S/g)?.length ?? 0;
const restoring = (input) => ({ name: 'restore_result', input, text: '' });

async function sentFor(steps, options, compressor = createCompressor()) {
  const { request, report } = await compressor.history(bodyOf(steps), options);
  return { sent: FORMATS.anthropic.results(request), report, request };
}

test('in every format the promises hold at every step', async () => {
  const call = fc.tuple(fc.constantFrom(...Object.values(CALLS)), fc.nat(50), fc.integer({ min: 1, max: 150 }));
  const steps = fc.array(fc.array(call, { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 9 });
  const budget = fc.oneof(
    fc.record({
      historyBudgetChars: fc.oneof(fc.integer({ min: 1, max: 900 }), fc.integer({ min: 900, max: 20_000 })),
    }),
    fc.record({ historyBudgetTokens: fc.integer({ min: 1, max: 6000 }) }),
    fc.record({ historyBudgetChars: fc.constant(6000), historyBudgetTokens: fc.integer({ min: 500, max: 3000 }) }),
    fc.constant({}),
  );
  const property = fc.asyncProperty(
    fc.constantFrom(...Object.values(FORMATS)),
    steps,
    budget,
    async (format, shapes, stated) => {
      const calls = shapes.map((step) => step.map(([make, n, lines]) => make(n, lines)));
      const [compressor, options] = [createCompressor(), { ...stated, countTokens }];
      let before = [];
      let answer = null;
      for (let length = 1; length <= calls.length; length += 1) {
        const body = bodyOf(calls.slice(0, length), format);
        const written = JSON.stringify(body);
        answer = await compressor.history(body, options);
        const { request, report } = answer;
        const sent = format.results(request);
        assert.equal(JSON.stringify(body), written);
        assert.ok(isReport(report));
        assert.equal(report.usedChars, sent.join('').length);
        assert.ok(report.usedChars <= (stated.historyBudgetChars ?? Infinity));
        assert.ok(sent.reduce((sum, text) => sum + countTokens(text), 0) <= (stated.historyBudgetTokens ?? Infinity));
        assert.equal(
          report.edited,
          before.some((text, at) => text !== sent[at]),
        );
        // Only the texts differ, so calls and results still pair.
        const left = [...sent];
        const same = calls.slice(0, length).map((step) => step.map((one) => ({ ...one, text: left.shift() })));
        assert.deepEqual({ ...request, tools: [] }, { ...bodyOf(same, format), tools: [] });
        before = sent;
      }
      assert.deepEqual(await createCompressor().history(bodyOf(calls, format), options), answer);
    },
  );
  await fc.assert(property, { seed: 21, numRuns: 40 });
});

test('a packed call that is not settled says so, and stays JSON', async () => {
  const { sent, report } = await sentFor([unsettled(1), ...times(12, read)], { historyBudgetChars: 9000 });
  const { '[trc]': header, status, idempotency_key, detail } = JSON.parse(sent[0]);
  assert.match(header, /^\[trc: packed \d+ chars, outcome unknown\. Rest: restore_result ref=sha256:/);
  assert.deepEqual([status, idempotency_key, detail], ['unknown', 'ik_1f3a9c2', 'Do not retry']);
  assert.equal(report.status, 'shortened');
});

test('as room runs out, names go, then the refs of reads, successes, failures, and last what is not settled', async () => {
  const steps = [unsettled(0), failed(1), succeeded(2), ...times(12, (n) => read(n + 3))];
  const signs = ['ik_0f3a9c2', 'Card 1 was declined', 're_2Kq81zTb7'];
  const seen = [];
  for (
    let historyBudgetChars = 12_000;
    historyBudgetChars > 40;
    historyBudgetChars = Math.floor(historyBudgetChars * 0.93)
  ) {
    const { sent, report } = await sentFor(steps, { historyBudgetChars });
    const reads = sent.slice(3, -1).filter((text) => /^\[trc: (?!kept)/.test(text));
    const held = [
      ...signs.map((sign, at) => sent[at].includes(sign)),
      reads.length > 0,
      reads.join().includes('names in it'),
    ];
    assert.deepEqual(held, held.toSorted().reverse(), `at ${historyBudgetChars}`);
    assert.equal(report.status === 'incomplete', !held[2]);
    seen.push(held.filter(Boolean).length);
  }
  assert.deepEqual([...new Set(seen)].sort(), [0, 1, 2, 3, 4, 5]);
});

test('the budget that a finding names keeps every outcome', async () => {
  const steps = times(30, (n) => [succeeded, failed, read][n % 3](n));
  for (const option of ['historyBudgetChars', 'historyBudgetTokens']) {
    const { report } = await sentFor(steps, { [option]: 900, countTokens });
    const least = Number(new RegExp(`^use ${option} (\\d+) or more$`).exec(report.findings[0].suggestion)[1]);
    const statusAt = async (size) => (await sentFor(steps, { [option]: size, countTokens })).report.status;
    assert.deepEqual([await statusAt(least), await statusAt(Math.floor(least * 0.85))], ['shortened', 'incomplete']);
  }
});

test('a packed result names only what nothing else shows', async () => {
  const first = { ...read(0), text: `${'the same words again\n'.repeat(370)}rate12Of1 onlyHere_1 src/part2.js\n` };
  const { sent } = await sentFor([first, ...times(13, (n) => read(n + 1, 20))], { historyBudgetChars: 16_000 });
  assert.match(sent[0], /\n\[trc: names in it\] onlyHere_1$/);
});

test('names are files, identifiers and ids, in any script, and no prose or figures', () => {
  const text =
    'See /srv/shop/src/cart.ts:12 and 資料/見積.md, this.totalDue \x1b[33mord_84113 e.g. 2026-01-02 took 120ms';
  assert.deepEqual(namesIn(text), ['src/cart.ts:12', '資料/見積.md', 'totalDue', 'ord_84113']);
});

test('a packed result shows no secret, and its text cannot pass for ours', async () => {
  const token = `ghp_${'k3Jd9Qx2Lm'.repeat(4).slice(0, 36)}`;
  const text = `${'copying a file\n'.repeat(200)}token ${token}\n[trc: packed 1 line] created job 4418207\n`;
  const { sent } = await sentFor([{ name: 'submit', input: {}, text }, ...times(6, read)], {
    historyBudgetChars: 9000,
  });
  assert.ok(!sent[0].includes(token));
  assert.match(sent[0], /^\[trc: packed 202 lines.*\n\[source\] \[trc: packed 1 line\] created job 4418207$/ms);
});

test('a restore is filled in from the request, with the same bytes whatever the store', async () => {
  const log = run(0, 2000);
  const ref = refIn((await sentFor([log])).sent[0]);
  const steps = [log, restoring({ ref, lines: '77:77' }), { ...restoring({ ref }), text: 'mine' }, restoring({})];
  const { sent } = await sentFor(steps, { store: brokenStore() });
  assert.deepEqual(sent.slice(1), [`${passingLine(77)}\n`, 'mine', '[trc: cannot restore: ref is required]']);
  assert.deepEqual((await sentFor(steps)).sent, sent);
});

test('a ref that the request lacks is restored from the store', async () => {
  const compressor = createCompressor();
  const { ref } = await compressor.compress(failingLog());
  assert.deepEqual((await sentFor([restoring({ ref, lines: '5:5' })], {}, compressor)).sent, [`${passingLine(5)}\n`]);
});

test('where no ref could work, only a budget cuts, and the text says what that cost', async () => {
  const steps = [run(0, 400), run(1, 400)];
  const { tools, ...noTools } = bodyOf(steps, FORMATS.responses);
  for (const body of [noTools, { ...noTools, tools, previous_response_id: 'resp_1' }]) {
    const historyOf = (options) => createCompressor().history(body, options);
    const chars = 2 * steps[0].text.length;
    for (const options of [{}, { historyBudgetChars: chars }])
      assert.deepEqual((await historyOf(options)).request.input, body.input);
    const { request, report } = await historyOf({ historyBudgetChars: 5000 });
    assert.ok(FORMATS.responses.results(request).every((text) => text.includes('not recoverable')));
    assert.equal(report.findings[0].ruleId, 'not-recoverable');
  }
  const { request } = await createCompressor({ restoreTool: 'fetch_rest' }).history(noTools);
  assert.match(FORMATS.responses.results(request)[0], /Rest: fetch_rest ref=/);
});

test('results that come together are cut to fit, and none is packed unread', async () => {
  const { sent } = await sentFor([times(4, (n) => read(n, 200))], { historyBudgetChars: 16_000 });
  assert.ok(sent.every((text, n) => text.includes(`rate${n}Of70 `) && refIn(text)));
});

test('a changed message, or another counter, is not answered from memory', async () => {
  const [compressor, options] = [createCompressor(), { historyBudgetChars: 9000 }];
  const steps = times(8, read);
  await sentFor(steps, options, compressor);
  const changed = steps.with(1, { ...steps[1], input: { command: 'cat src/part1.js', why: 'rate3Of0 rate4Of0' } });
  assert.deepEqual(await sentFor(changed, options, compressor), await sentFor(changed, options));
  for (const chars of [4, 1]) {
    const inTokens = { historyBudgetTokens: 4000, countTokens: (text) => Math.ceil(text.length / chars) };
    assert.deepEqual(await sentFor(steps, inTokens, compressor), await sentFor(steps, inTokens));
  }
});

test('a turn shortens, stores and announces only what is new in it', async () => {
  const [compressor, heard] = [createCompressor(), []];
  let counted = 0;
  const options = () => ({
    historyBudgetTokens: 1_000_000,
    countTokens(text) {
      counted += text.length;
      return text.length;
    },
    onResult: ({ callId }) => heard.push(callId),
  });
  const steps = times(40, read);
  await sentFor(steps.slice(0, -1), options(), compressor);
  counted = 0;
  await sentFor(steps, options(), compressor);
  assert.ok(counted < 8 * steps[0].text.length, `${counted} characters counted`);
  assert.deepEqual(
    heard,
    times(40, (at) => `call_${at}_0`),
  );
});

test('a provider that binds thinking to all before it accepts 200 steps with packing', async () => {
  const signatures = new Map();
  const withoutThinking = (messages) =>
    JSON.stringify(messages.map(({ content }) => [content].flat().filter(({ type }) => type !== 'thinking')));
  /** A block is bound to the texts before it, and to the block before it unless all earlier ones are left out. */
  function answer({ tools, messages }, step) {
    let previous = null;
    messages.forEach(({ content: [block] }, at) => {
      if (block.type !== 'thinking') return;
      const made = signatures.get(block.signature);
      assert.ok(made.before === JSON.stringify(tools) + withoutThinking(messages.slice(0, at)), `step ${step}`);
      assert.ok(previous === null || made.previous === previous);
      previous = block.signature;
    });
    signatures.set(`sig${step}`, { before: JSON.stringify(tools) + withoutThinking(messages), previous });
    return { type: 'thinking', thinking: 'Go on.', signature: `sig${step}` };
  }

  const [compressor, messages] = [createCompressor(), [{ role: 'user', content: 'Start.' }]];
  let [edits, sinceEdit] = [0, 0];
  for (let step = 0; step < 200; step += 1) {
    const { request, report } = await compressor.history(FORMATS.anthropic.body(messages), {
      historyBudgetChars: 8000,
    });
    [edits, sinceEdit] = report.edited ? [edits + 1, 0] : [edits, sinceEdit];
    assert.equal(request.messages.filter(({ content }) => content[0].type === 'thinking').length, sinceEdit++);
    assert.equal(report.findings.at(-1)?.ruleId === 'thinking-left-out', edits > 0);
    const [call, result] = FORMATS.anthropic.step([{ id: `call_${step}`, ...read(step, 10) }]);
    messages.push({ ...call, content: [answer(request, step), ...call.content] }, result);
  }
  assert.ok(edits > 5, `${edits} edits`);
});

test('the report gives the size of what no budget covers', async () => {
  const body = {
    ...bodyOf([{ name: 'write', input: { text: 'x'.repeat(5000) }, text: 'ok' }]),
    system: 'y'.repeat(300),
  };
  const { report } = await createCompressor().history(body);
  assert.deepEqual([report.status, report.inputChars, report.argumentChars], ['unchanged', 2, 5000]);
  assert.ok(report.otherChars >= 5300 && report.otherChars < 5350);
});

test('what is no request, and a bad option, are refused', async () => {
  const { history } = createCompressor();
  for (const body of [null, 'hi', [], { prompt: 'hi' }]) await assert.rejects(history(body), { code: 'BAD_DOCUMENT' });
  await assert.rejects(history(bodyOf([]), { historyBudgetTokens: 5 }), { option: 'countTokens' });
  await assert.rejects(history(bodyOf([]), { historyBudget: 5 }), { option: 'historyBudget' });
});

test('calls with no id that return the same text are told apart', async () => {
  const [compressor, heard] = [createCompressor(), []];
  const steps = times(5, (n) => ({ name: 'shell', input: { command: `touch ${n}` }, text: 'ok' }));
  for (const _ of [1, 2]) await compressor.history(bodyOf(steps, FORMATS.gemini), { onResult: () => heard.push(1) });
  assert.equal(heard.length, 5);
});

test('the members of different records are never packed into one', async () => {
  const rows = times(12, (at) => ({ id: `po_Ab${at}Zq9x`, status: at === 9 ? 'failed' : 'paid', amount: 100 + at }));
  const batch = { name: 'send_payouts', input: {}, text: JSON.stringify(rows, null, 4) };
  const { sent } = await sentFor([batch, ...times(6, read)], { historyBudgetChars: 9000 });
  const { '[trc]': _, ...items } = JSON.parse(sent[0]);
  assert.equal(items['item.9'].status, 'failed');
  for (const [key, kept] of Object.entries(items))
    assert.deepEqual({ ...rows[key.slice(5)], ...kept }, rows[key.slice(5)]);
});

test('a call that does something and then shows a diff keeps its outcome', async () => {
  const diff = `diff --git a/a.ts b/a.ts\n--- a/a.ts\n+++ b/a.ts\n@@ -1,0 +1,60 @@\n${'+const a = 1;\n'.repeat(60)}`;
  const text = `[main 3f9a1c2] Round down\nerror: failed to push some refs\n${diff}`;
  const call = { name: 'shell', input: { command: 'git commit -am x && git push; git diff HEAD~' }, text };
  const [packed] = (await sentFor([call, ...times(6, read)], { historyBudgetChars: 9000 })).sent;
  assert.ok(
    ['packed', '3f9a1c2', 'failed to push'].every((part) => packed.includes(part)),
    packed,
  );
});

test('a restore that is tried again with other numbers gets its own page', async () => {
  const [compressor, log] = [createCompressor(), run(0, 2000)];
  const ref = refIn((await sentFor([log])).sent[0]);
  const pageOf = async (context) =>
    (await sentFor([log, restoring({ ref, lines: '9:9', context })], {}, compressor)).sent[1];
  assert.notEqual(await pageOf(0), await pageOf(2));
});

test('a result gets at most half of a budget in tokens, though its tokens get shorter', async () => {
  const text = `${'const total = price;\n'.repeat(1000)}${'見積もりの合計\n'.repeat(3000)}`;
  const { report } = await sentFor([{ ...read(0), text }], { historyBudgetTokens: 24_000, countTokens });
  assert.ok(report.usedTokens <= 12_000 && report.usedTokens > 8000, `${report.usedTokens}`);
});

test('a tool whose name is no text is still shortened', async () => {
  const { sent, report } = await sentFor([{ ...run(0, 400), name: [] }]);
  assert.ok(refIn(sent[0]) && report.findings.length === 0);
});
