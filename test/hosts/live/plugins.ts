// The hosts whose plugin sees each request: the index after a compaction, and the history budget.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { put } from '../../support/files.ts';
import { FAILURE, refIn } from '../samples.ts';
import { drivers } from './drivers.ts';
import { openaiChat } from './model.ts';

const PAYOUT = 'po_7Hq2Lx90VbT4';
const READ_LINE = "export const limit217 = computeLimit(217, 'default');";
const BUDGET = 16_000;

const turnsIn = (requests) => requests.map((request) => JSON.parse(request)).filter(openaiChat.isTurn);
const textsIn = ({ messages }) => messages.flatMap(({ content }) => content ?? []).map((part) => part.text ?? part);
const indexesIn = (turn) => textsIn(turn).flatMap((text) => /\[trc: index of .*/s.exec(text)?.[0] ?? []);

function payout({ project }, { shell }) {
  const reply = {
    id: PAYOUT,
    object: 'payout',
    status: 'pending',
    amount: 125_000,
    note: 'Sent to the bank. '.repeat(30),
  };
  put(join(project, 'pay'), `#!/bin/sh\necho '${JSON.stringify(reply)}'\n`, { mode: 0o755 });
  return shell('./pay create --amount 125000');
}

async function checkIndex(t, name, stage) {
  const driver = drivers[name];
  const { shell, read, mcp } = driver;
  // Left to themselves, the hosts would keep all of so short a session beside the summary.
  if (name === 'pi') put(join(stage.home, '.pi/agent/settings.json'), { compaction: { keepRecentTokens: 20 } });
  else put(join(stage.project, `${name}.json`), { compaction: { tail_turns: 0 } });
  await stage.install(name);
  const filling = (word) => ({ ...shell(`echo ${word} ${'and so on '.repeat(20)}`), fillsContext: true });
  const first = await stage.play({
    commit: shell('git init -q; git add small.js; git -c user.name=a -c user.email=a@b.example commit -m "Add limits"'),
    payout: payout(stage, driver),
    read: read(join(stage.project, 'limits.js')),
    full: filling('full'),
    between: shell('echo between'),
    fullAgain: filling('again'),
    after: shell('echo after'),
  });
  const hash = /\(root-commit\) (\w+)\]/.exec(first.received.commit)[1];
  const turns = turnsIn(first.requests);
  const [once, twice] = [turns[4], turns.at(-1)].map((turn) => indexesIn(turn)[0] ?? '');

  await t.test("after a compaction, and after a second, the model has the commit's hash and the pending payout", () => {
    assert.ok(!JSON.stringify(turns[4]).includes('limit217 ='), 'the read was dropped');
    assert.notEqual(refIn(once), refIn(twice));
    for (const index of [once, twice]) {
      assert.match(index, new RegExp(`Not settled.*\\n.*"pending".*${PAYOUT}`));
      assert.match(index, new RegExp(`Made:\\n.*${hash}`));
    }
  });
  // The scripted ids start again, so the restore's answer is read from the last request.
  const query = { ref: refIn(twice), query: 'limit217' };
  const second = await stage.play({ restore: mcp('trc', 'restore', query) }, { lastArgs: ['--continue'] });
  const resumed = turnsIn(second.requests);
  await t.test('each request of a context has the same index, once, also after a restart', () =>
    assert.deepEqual([...turns, ...resumed].map(indexesIn), [
      ...[[], [], [], []],
      ...[[once], [once]],
      ...[[twice], [twice], [twice], [twice]],
    ]),
  );
  await t.test('one restore with a query finds a line of the dropped read', () => {
    const [, page] = openaiChat.resultsIn(resumed.at(-1)).at(-1);
    assert.ok(page.includes(READ_LINE), page);
  });
}

async function checkBudget(t, name, stage) {
  const driver = drivers[name];
  const { shell, read, mcp } = driver;
  await stage.install(name);
  const calls = { payout: payout(stage, driver), log: shell('./build medium 3') };
  for (let nth = 2; nth < 40; nth += 1) {
    const lines = Array.from({ length: 30 }, (_, line) => `export const rate${nth}x${line} = lookUp(${nth * line});\n`);
    put(join(stage.project, `part${nth}.js`), lines.join(''));
    calls[`read${nth}`] = read(join(stage.project, `part${nth}.js`));
  }
  const { requests, received } = await stage.play(calls, { env: { TRC_HISTORY_BUDGET_CHARS: `${BUDGET}` } });
  const sent = turnsIn(requests).map((turn) => openaiChat.resultsIn(turn).map(([, text]) => text));
  const last = sent.at(-1);

  await t.test("40 calls stay within it, and keep the first call's id", () => {
    assert.equal(last.length, 40);
    assert.ok(Object.values(received).join('').length > 2 * BUDGET);
    for (const texts of sent) assert.ok(texts.join('').length <= BUDGET, `${texts.join('').length} characters`);
    assert.match(last[0], new RegExp(`packed.*${PAYOUT}`, 's'));
    assert.ok(last[1].includes(FAILURE), last[1]);
  });
  await t.test('a result is shortened and counted once', () => {
    assert.equal(received.log.split('Rest:').length, 2, received.log);
    assert.equal(JSON.parse(stage.trc('stats', '--json').stdout).totals.results, 1);
  });
  const restore = mcp('trc', 'restore', { ref: refIn(last[0]) });
  const resumed = turnsIn((await stage.play({ restore }, { lastArgs: ['--continue'] })).requests);
  await t.test('the saved session has the originals, and a packed ref works through the MCP server', () => {
    const texts = openaiChat.resultsIn(resumed.at(-1)).map(([, text]) => text);
    assert.deepEqual(texts.slice(0, 40), Object.values(received));
    assert.ok(last[0].includes(`${restore.tool} ref=`), last[0]);
    assert.ok(texts[40].includes(received.payout.trim()), texts[40]);
  });
}

async function checkTimeOut(_t, name, stage) {
  await stage.install(name);
  const { received } = await stage.play({
    slow: { tool: 'bash', args: { command: './build first 0; sleep 30', timeout: 2 } },
  });
  // The failure is in the middle of the output, which the host cut away.
  assert.ok(received.slow.length < 5000 && received.slow.includes(FAILURE), received.slow.slice(-1000));
  assert.match(received.slow, /Command timed out after 2 seconds$/);
}

export function pluginChecks(name) {
  if (!['opencode', 'kilo', 'pi'].includes(name)) return [];
  return [
    ['the index after a compaction', checkIndex],
    ['a history budget', checkBudget],
    ...(name === 'pi' ? [['a command that timed out is shortened from all of its output', checkTimeOut]] : []),
  ];
}
