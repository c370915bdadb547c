import assert from 'node:assert/strict';
import { test } from 'node:test';
import { jsonLines, list, reduce, shorten } from './support.ts';

const WORDS = 'cache login export search upload billing theme sync audit invite backup report'.split(' ');
const phrase = (at) => `${WORDS[at % 12]} breaks ${WORDS[Math.floor(at / 12) % 12]} on ${WORDS[(at * 5) % 11]}`;
const hash = (at) => (BigInt(at + 7) ** 40n).toString(16).slice(0, 32).padEnd(32, 'a');
const links = (at) => Object.fromEntries(WORDS.map((word) => [word, `https://example.test/${word}/${at}`]));
const lost = (facts, text) => facts.filter((fact) => !text.includes(fact));

const ticket = (at) => ({
  self: `https://example.test/tickets/${at}`,
  etag: hash(at),
  key: `OPS-${at}`,
  _links: links(at),
  fields: {
    resolution: null,
    votes: 0,
    summary: phrase(at),
    state: at % 3 ? 'open' : 'done',
    description: `${phrase(at + 5)}. `.repeat(30),
  },
});
const LAYOUTS = {
  'an array': (records) => JSON.stringify(records),
  'an envelope': (records) => JSON.stringify({ data: { search: { nodes: records } } }, null, 2),
  'JSON Lines': jsonLines,
};

for (const [name, layOut] of Object.entries(LAYOUTS)) {
  test(`in ${name}, one record is whole and every other has its name, title and state before any link`, () => {
    const { text } = shorten(layOut(list(40, ticket)), 8000);
    const facts = list(40, (at) => [`"OPS-${at}"`, `"summary":"${phrase(at)}"`]).flat();
    assert.deepEqual(lost([...facts, JSON.stringify(links(0)), hash(0)], text), [], text);
    assert.equal(text.match(/"state":/g).length, 40);
    assert.equal(text.match(/https:/g).length, 13);
    assert.equal(text.match(/null|"votes"/g).length, 2);
  });
}

test('what people wrote outranks ids, under any key and in any script', () => {
  const texts = {
    remark: phrase,
    本文: (at) =>
      `${'検索認証請求同期監査招待保存報告出力画面通知設定'.slice(at, at + 3)}の画面で保存すると応答がなくなります`,
  };
  for (const [key, textAt] of Object.entries(texts)) {
    const note = (at) => ({ id: at, uuid: hash(at), thread_id: hash(at + 50), links: links(at), [key]: textAt(at) });
    assert.deepEqual(lost(list(15, textAt), shorten(JSON.stringify(list(15, note)), 1900).text), []);
  }
});

test('a name says more than a second id', () => {
  const repository = (id) => ({ id, node_id: `R_kg${id}`, name: WORDS[id], links: links(id) });
  assert.deepEqual(
    lost(
      WORDS.map((word) => `"name":"${word}"`),
      shorten(JSON.stringify(list(12, repository)), 1000).text,
    ),
    [],
  );
});

test('a thread is known by its first comment', () => {
  const thread = (at) => ({ id: `T${at}`, comments: { nodes: [{ id: at, links: links(at), body: phrase(at) }] } });
  assert.deepEqual(lost(list(12, phrase), shorten(JSON.stringify({ threads: list(12, thread) }), 2000).text), []);
});

test('a long map of releases keeps both its ends', () => {
  const releases = Object.fromEntries(list(300, (at) => [`1.${at}.0`, [{ sha: hash(at), size: at }]]));
  assert.deepEqual(lost(['"1.9.0"', '"1.297.0"'], shorten(JSON.stringify({ releases }), 2000).text), []);
});

test('long texts share the budget before any of them grows', () => {
  const comment = (at) => ({ id: at, body: `${phrase(at)}. ${'And so on. '.repeat(300)}` });
  const { text } = shorten(JSON.stringify(list(10, comment)), 12_000);
  const lengths = JSON.parse(text).map(({ body }) => body.length);
  assert.ok(Math.min(...lengths) > 500 && text.length > 11_000, String(lengths));
});

test('a long list of words keeps both its ends', () => {
  const tags = list(2000, (at) => `v${Math.floor(at / 100)}.${at % 100}`);
  const { text } = shorten(JSON.stringify({ name: 'base', tags }), 1000);
  assert.deepEqual(
    lost(
      [...tags.slice(0, 20), ...tags.slice(-20)].map((tag) => `"${tag}"`),
      text,
    ),
    [],
  );
});

for (const key of ['statusReason', 'message', 'why']) {
  test(`the one different ${key} among failed records is kept`, () => {
    const task = (at) => ({
      name: `task-${at}`,
      state: at % 4 ? 'done' : 'failed',
      ...(at % 4 === 0 && {
        [key]: at === 720 ? 'quota of 8 GPUs is used up' : `an earlier task of ${at} was stopped`,
      }),
    });
    const { text } = shorten(JSON.stringify(list(900, task)), 800);
    assert.deepEqual(lost(['task-720', 'quota of 8 GPUs', 'an earlier task'], text), [], text);
  });
}

test('a patch is whole or marked as left out', () => {
  const patch = `@@ -1,60 +1,60 @@\n${list(60, (at) => `+throw new Error("${phrase(at)}");\n`).join('')}`;
  const source = JSON.stringify({ title: 'Fix', patch, log: list(900, (id) => ({ id })) });
  const patchAt = (budget) => JSON.parse(shorten(source, budget).text).patch;
  assert.match(patchAt(2000), /^\[trc: \d+ chars\](?: \[trc: [^\]]*\])?$/);
  assert.equal(patchAt(6000), patch);
});

test("the headline of ESLint's JSON is an error with its file, rule, message and line", () => {
  const problem = (ruleId, severity, message, line) => ({ ruleId, severity, message, line, column: 3 });
  const file = (at) => ({
    filePath: `/app/src/f${at}.js`,
    messages: [
      ...(at % 5 === 1 ? [problem('no-console', 1, 'Unexpected console statement.', 2)] : []),
      ...(at === 21 || at === 30 ? [problem('no-undef', 2, "'sesion' is not defined.", 77)] : []),
    ],
    suppressedMessages: at === 3 ? [problem('no-eval', 2, 'eval can be harmful.', 5)] : [],
    errorCount: at === 21 || at === 30 ? 1 : 0,
  });
  const reduction = reduce(JSON.stringify(list(40, file)));
  assert.equal(
    reduction.headline(400),
    `"filePath":"/app/src/f21.js","ruleId":"no-undef","severity":2,"message":"'sesion' is not defined.","line":77`,
  );
  assert.equal(reduction.failures, 2);
});

test('the headline of SARIF is a result, and no rule that is an error by default', () => {
  const result = (ruleId, level, text, startLine) => ({
    ruleId,
    level,
    message: { text },
    locations: [{ physicalLocation: { artifactLocation: { uri: 'src/db.py' }, region: { startLine } } }],
  });
  const rules = list(9, (at) => ({ id: `R${at}`, defaultConfiguration: { level: 'error' } }));
  const results = [result('R1', 'warning', 'Unused import', 2), result('R4', 'error', 'Query built from input', 41)];
  const reduction = reduce(JSON.stringify({ version: '2.1.0', runs: [{ tool: { driver: { rules } }, results }] }));
  assert.equal(
    reduction.headline(400),
    '"ruleId":"R4","level":"error","text":"Query built from input","uri":"src/db.py","startLine":41',
  );
  assert.equal(reduction.failures, 1);
});
