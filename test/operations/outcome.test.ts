// Why a call failed, what it made and that it is not settled survive every cut, in every format.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createCompressor, pack, toResult } from '../../lib/index.ts';
import { assertHolds, assertLacks, shorten, textOf, times, word } from '../support/shorten.ts';

const dull = Object.fromEntries(times(60, (at) => [`${word(at)}_setting`, word(at + 70)]));
const pairs = (fields) =>
  Object.entries({ ...dull, ...fields, ...Object.fromEntries(times(40, (at) => [`z_${word(at)}`, 'off'])) });
const FORMATS = {
  JSON: (fields) => JSON.stringify({ data: { payout: Object.fromEntries(pairs(fields)) } }, null, 2),
  XML: (fields) =>
    textOf(
      '<?xml version="1.0"?>',
      '<payout>',
      pairs(fields).map(([k, v]) => `  <${k}>${v}</${k}>`),
      '</payout>',
    ),
  YAML: (fields) =>
    textOf(
      'payout:',
      pairs(fields).map(([k, v]) => `  ${k}: ${v}`),
    ),
  Python: (fields) =>
    `{'payout': {${pairs(fields)
      .map(([k, v]) => `'${k}': '${v}'`)
      .join(', ')}}}`,
  form: (fields) =>
    pairs(fields)
      .map(([k, v]) => `${k}=${v}`)
      .join('&'),
  HTTP: (fields) =>
    textOf(
      'HTTP/1.1 200 OK',
      times(25, (at) => `X-${word(at)}: 1`),
      '',
      FORMATS.JSON(fields),
    ),
};
const call = { id: 'a', tool: 'send_payout' };
const textsOf = (result) => Object.fromEntries(result.sections.slice(0, -1).map(({ kind, text }) => [kind, text]));

for (const [name, write] of Object.entries(FORMATS)) {
  test(`${name}: an id, a status that will change and what to do next are kept`, () => {
    const output = write({ id: 'po_7Hq2Lx90', status: 'processing', next_step: 'Do not send it again' });
    const { text } = shorten(output, { tool: call.tool, budgetChars: 500 });
    assert.ok(text.length <= 500);
    assertHolds(text, 'po_7Hq2Lx90', 'processing', 'Do not send it again');
    const result = toResult({ ...call, output, exitCode: 0 });
    assert.equal(result.status, 'unknown');
    assert.match(textsOf(result).identifier, /po_7Hq2Lx90/);
    assert.match(textsOf(result).context, /processing/);
    assert.match(textsOf(result)['next-action'], /Do not send it again/);
    assert.ok(Object.values(textsOf(result)).join('').length <= 600);
  });

  test(`${name}: a refusal under exit 0 is a failure, with its reason`, () => {
    const result = toResult({
      ...call,
      output: write({ status: 'declined', reason: 'The account is closed' }),
      exitCode: 0,
    });
    assert.equal(result.status, 'failed');
    assert.match(textsOf(result).failure, /The account is closed/);
  });

  test(`${name}: a pinned field is kept`, () => {
    const [output, pin] = [write({ id: 'po_1' }), [`z_${word(30)}`]];
    assertLacks(shorten(output, { tool: call.tool, budgetChars: 400 }).text, pin[0]);
    assertHolds(shorten(output, { tool: call.tool, budgetChars: 400, pin }).text, pin[0]);
    assertHolds(textsOf(toResult({ ...call, output, pin })).context, pin[0]);
  });
}

test('text never makes a success, and a stated status wins', () => {
  const statusOf = (output, more) => toResult({ ...call, output, ...more }).status;
  assert.equal(statusOf('{"status":"succeeded","id":"po_1"}'), 'unknown');
  assert.equal(statusOf('{"status":"succeeded","id":"po_1"}', { exitCode: 3 }), 'failed');
  assert.equal(statusOf('{"status":"pending"}', { status: 'succeeded' }), 'succeeded');
  assert.equal(statusOf('curl: (28) Operation timed out after 3001 milliseconds', { exitCode: 28 }), 'unknown');
  assert.equal(statusOf('HTTP/2 202\nretry-after: 30\n', { exitCode: 0 }), 'unknown');
});

test('what a passing run made outranks the errors that it logged', () => {
  const logged = (at) => [`error: ${word(at)} is missing`, `      at run (/srv/${word(at)}.test.ts:9:5)`, ''];
  const output = textOf(
    times(40, logged),
    ' 412 pass',
    ' 0 fail',
    '[main 4be17c2] Round down',
    times(30, (at) => ` create mode 100644 ${word(at)}.ts`),
  );
  const facts = { command: 'git commit -m "Round down"', exitCode: 0 };
  assertHolds(shorten(output, { ...facts, budgetChars: 300 }).text, '4be17c2');
  const result = toResult({ ...call, ...facts, output });
  assert.equal(result.status, 'succeeded');
  assert.equal(textsOf(result).identifier, '[main 4be17c2] Round down');
});

test('a plain read has no outcome, whatever its records say', () => {
  const output = JSON.stringify(times(20, (id) => ({ id: `job_${id}`, status: id % 2 ? 'pending' : 'failed' })));
  for (const facts of [
    { tool: 'list_jobs' },
    { command: 'kubectl get jobs -o json' },
    { command: 'curl -s https://example.com/jobs' },
  ]) {
    const result = toResult({ ...call, ...facts, output, exitCode: 0 });
    assert.deepEqual([result.status, textsOf(result)], ['succeeded', {}]);
  }
});

test('the one pending record among settled ones is kept', () => {
  const output = JSON.stringify(times(900, (at) => ({ id: `po_${at}`, state: at === 613 ? 'pending' : 'paid' })));
  assertHolds(shorten(output, { budgetChars: 500 }).text, '{"id":"po_613","state":"pending"}');
});

test('--fields never hides an outcome', () => {
  const reply = { id: 'ch_1', status: 402, amount: 5, error: { message: 'Your card has expired', doc: 'cards' } };
  const { text } = shorten(JSON.stringify(reply), { fields: ['id', 'status'] });
  assertHolds(text, 'Your card has expired', 'only the fields id,status and the outcome');
  assertLacks(text, 'amount');
});

test('lines that match keep belong to the outcome, on top of it', () => {
  const output = textOf(times(200, (at) => `copied ${word(at)}`));
  assertHolds(
    textsOf(toResult({ ...call, output, exitCode: 0, keep: [`${word(99)}$`] })).context,
    `copied ${word(99)}`,
  );
});

const random = 'q8ZrT2vLw9XkB4nYc7HdF3mJs6GpA1eU';
const link = `https://files.example.com/up/a.zip?X-Amz-Credential=AKIA${'Q7RT2VLW9XKB4NYC'}%2F2026&X-Amz-Signature=${random}`;

test('a handle reaches its caller, and is masked in all that is written down', async () => {
  for (const fields of [{ upload_url: link }, { checkout_token: random }]) {
    const [output, [handle]] = [FORMATS.JSON(fields), Object.values(fields)];
    const compressor = createCompressor();
    const { text, ref } = await compressor.compress(output, { tool: 'create_upload', budgetChars: 1000 });
    assertHolds(text, handle, 'masked in the stored copy');
    assertLacks((await compressor.restore(ref)).text, random, 'AKIA');
    assertLacks(JSON.stringify(toResult({ ...call, output })), random, 'AKIA');
  }
});

test('the fields of a signed upload form are handles', async () => {
  const form = {
    policy: 'e30=',
    'x-amz-credential': `AKIA${'Y34FZKBOKMUTVV7A'}/20260101/s3`,
    'x-amz-signature': random,
  };
  const compressor = createCompressor();
  const { text, ref } = await compressor.compress(FORMATS.JSON(form), { pin: Object.keys(form), budgetChars: 1000 });
  assertHolds(text, ...Object.values(form));
  assertLacks((await compressor.restore(ref)).text, random, 'AKIA');
});

test('a dict or YAML that is nested thousands deep is read near its top', () => {
  const dict = `{'status': 'pending', 'a': ${'['.repeat(5000)}1${']'.repeat(5000)}}`;
  const yaml = textOf(
    'status: pending',
    times(2500, (at) => `${' '.repeat(at)}a:`),
  );
  for (const output of [dict, yaml])
    assert.equal(toResult({ ...call, output, exitCode: 0, pin: ['b'] }).status, 'unknown');
});

test('of long reasons, those that overflow the error follow as its state', () => {
  const errors = ['card', 'address'].map((what) => ({
    message: `The ${what} was refused, as ${'it is not known, '.repeat(9)}`,
  }));
  const [error, state] = toResult({ ...call, output: JSON.stringify({ errors }), exitCode: 1 }).sections;
  assert.ok(error.text.length <= 300 && error.text.includes('The card') && state.text.includes('The address'));
});

test('a failed run behind a pipe keeps its reason as required text', () => {
  const output = 'FAILED tests/test_cart.py::test_total - assert 1 == 2\n=== 1 failed, 3 passed in 0.3s ===\n';
  const [first] = toResult({ ...call, command: 'pytest | tail', exitCode: 0, output }).sections;
  assert.deepEqual([first.priority, first.text.includes('test_total')], [0, true]);
});

test('--fields keeps the codes of a refusal, and counts the values that it hides', () => {
  const error = { code: 'card_declined', decline_code: 'insufficient_funds', message: 'Your card was declined.' };
  const reply = JSON.stringify({ id: 'ch_1abc234', status: 402, amount: 500, currency: 'eur', error });
  assertHolds(shorten(reply, { fields: ['id', 'status'] }).text, ...Object.values(error), 'kept 7 of 9 values');
});

test("a manual's link and a stack give way to the link of the thing itself", () => {
  const link = 'https://ci.example/builds/2e98ef11-f7d6-4f09-85be-627f0e095352';
  const steps = ['Resolved the environment', 'Compressing files', 'Signing keys were found'];
  const output = textOf(
    `Details: ${link}`,
    steps.map((step) => `${step}. Learn more: https://docs.example/a/long/page/on/it`),
  );
  assert.equal(
    toResult({ ...call, output }).sections.find(({ kind }) => kind === 'identifier').text,
    `Details: ${link}`,
  );
  const error = { message: 'Request timed out', stack: 'Error: Request timed out\n    at handler (a.js:1:2)' };
  assertLacks(toResult({ ...call, output: JSON.stringify({ error }) }).sections[0].text, 'handler');
});

test('a key, a password and a token that grants access are no handles', () => {
  const secrets = [
    { SessionToken: random },
    { SecretAccessKey: random },
    { upload_password: random },
    { checkout_token: `ghp_${random}` },
    { token: random },
  ];
  for (const fields of secrets) {
    const { text } = shorten(FORMATS.JSON(fields), {
      command: 'aws sts assume-role',
      budgetChars: 2000,
      pin: Object.keys(fields),
    });
    assertLacks(text, random);
    assertHolds(text, '[masked-1]', '1 secret masked and not restorable');
  }
  assertLacks(shorten(textOf(times(400, word), link), { command: 'npm test', budgetChars: 2000 }).text, random);
});

const documentOf = (...results) => ({ schemaVersion: '1', results });

test('a result that is expected and missing makes the report incomplete', () => {
  const lint = toResult({ id: 'lint', tool: 'eslint', output: '', exitCode: 0 });
  assert.equal(pack(documentOf(lint), { budgetChars: 400, expect: ['lint'] }).status, 'pass');
  const report = pack(documentOf(lint), { budgetChars: 400, expect: ['lint', 'test'] });
  assert.deepEqual([report.status, report.findings[0].ruleId], ['incomplete', 'expected-result-missing']);
  assert.match(report.compressed.text, /^unknown: .*\ntest \(missing\): unknown$/ms);
});

test('a recorded failure does not warn of a missing next action', () => {
  const { findings } = pack(documentOf(toResult({ ...call, output: 'error: no', exitCode: 1 })), { budgetChars: 400 });
  assert.deepEqual(
    findings.map(({ ruleId }) => ruleId),
    ['result-failed'],
  );
});

test('null and an empty string mean absent, as Python and Go write them', () => {
  const summaryOf = (more, sections) => {
    const section = { name: 'log', kind: 'evidence', priority: 1, text: 'x'.repeat(900), ...more };
    const results = [
      { ...call, status: 'succeeded', sections: [section] },
      { id: 'b', tool: 't', status: 'succeeded', sections },
    ];
    const { compressed, findings } = pack(documentOf(...results), { budgetChars: 400 });
    return { compressed, findings };
  };
  for (const absent of [null, ''])
    assert.deepEqual(summaryOf({ pointer: absent, sourceHash: absent }, null), summaryOf({}, []));
});

test('a run that counts its failures has failed, even if one of them is a lost connection', () => {
  const output = 'Error: connect ECONNRESET while charging order 7731\nTests: 1 failed, 69 passed, 70 total\n';
  assert.equal(toResult({ id: 'a', tool: 'shell', output, exitCode: 1 }).status, 'failed');
});

test('a label in brackets does not hide the rest of its line', () => {
  const output = `${'copying a file\n'.repeat(50)}[worker: 3] created job 4418207\n`;
  const { sections } = toResult({ id: 'a', tool: 'submit', output, exitCode: 0 });
  assert.equal(sections.find(({ kind }) => kind === 'identifier').text, '[worker: 3] created job 4418207');
});

const requiredOf = (tool, reply) => {
  const { status, sections } = toResult({ id: 'a', tool, output: JSON.stringify(reply), exitCode: 0 });
  return [
    status,
    sections
      .slice(0, -1)
      .map(({ text }) => text)
      .join('\n'),
  ];
};

test('the one item of a batch that is not settled is named with its place', () => {
  const payouts = Array.from({ length: 12 }, (_, at) => ({
    id: `po_Ab${at}Zq9x`,
    status: at === 7 ? 'unknown' : 'paid',
  }));
  const [status, text] = requiredOf('send_payouts', { payouts });
  assert.equal(status, 'unknown');
  for (const member of ['"status":"unknown"', '"id":"po_Ab7Zq9x"'])
    assert.ok(text.includes(`[in payouts.7] ${member}`));
});

test('an outcome is found in a string that carries the reply', () => {
  const body = JSON.stringify({ id: 'dep_8Hk2Lq', status: 'unknown', detail: 'Do not retry' });
  const stdout = `${'uploading a part\n'.repeat(40)}deploy dep_8Hk2Lq timed out, state unknown`;
  for (const reply of [body, { statusCode: 200, body }, { stdout, exit_code: 0 }]) {
    const [status, text] = requiredOf('deploy', reply);
    assert.ok(status === 'unknown' && text.includes('dep_8Hk2Lq'), text);
  }
});

const outcomeOf = (output, facts = {}) => {
  const result = toResult({ ...call, output, exitCode: 0, ...facts });
  return { status: result.status, text: Object.values(textsOf(result)).join('\n') };
};

for (const [fields, status] of [
  [{ cardApproved: 0 }, 'failed'],
  [{ is_declined: true }, 'failed'],
  [{ resptext: 'Insufficient funds' }, 'failed'],
  [{ status: { id: 8, name: 'REFUSED_NUMBER_MISSING' } }, 'failed'],
  [{ message: 'Payout queued' }, 'unknown'],
  [{ status: 0 }, 'succeeded'],
  [{ autoApproved: false }, 'succeeded'],
  [{ declineCode: '00' }, 'succeeded'],
  [{ reference_no: 'retry-declined-6620' }, 'succeeded'],
]) {
  test(`a reply with ${JSON.stringify(fields)} is ${status}`, () => {
    assert.equal(outcomeOf(JSON.stringify({ id: 'po_7Hq2Lx90', ...fields })).status, status);
  });
}

const smallTalk = (from) =>
  times(12, (at) => `The ${word(from + at)} team is glad to be of help to every one of our customers.`).join(' ');

test('an id in the middle of a long paragraph is kept, also inside a text block', () => {
  const said = 'Your refund has the reference RF-7741820 and is pending review.';
  const paragraph = `${smallTalk(0)} ${said} ${smallTalk(20)}`;
  for (const output of [paragraph, JSON.stringify({ content: [{ type: 'text', text: paragraph }] })]) {
    assertHolds(shorten(output, { tool: call.tool, budgetChars: 500 }).text, said);
    assertHolds(Object.values(textsOf(toResult({ ...call, output }))).join('\n'), said);
  }
});

test('a line of the outcome that is wider than the room is folded, and not left out', () => {
  for (const remarks of [6, 12, 25]) {
    const output = `Deployed the storefront as dpl_8fK2mQ9xZ41bT7, ${'with one more routine remark, '.repeat(remarks)}\n`;
    for (let budgetChars = 250; budgetChars < output.length; budgetChars += 7) {
      const { text } = shorten(output, { command: 'ship deploy', exitCode: 0, budgetChars });
      assert.ok(text.length <= budgetChars);
      assertHolds(text, 'dpl_8fK2mQ9xZ41bT7');
    }
  }
});

test('a budget of a few characters is no internal error', () => {
  for (const output of ['Due', 'id: 7\n', 'a\nb\nc\n'])
    for (let budgetChars = 1; budgetChars < output.length; budgetChars += 1)
      assert.doesNotMatch(JSON.stringify(shorten(output, { tool: call.tool, budgetChars })), /internal error/);
});

test('a long reason gets more of a small budget than the lines around it', () => {
  const chain =
    'Error: creating volume: operation error: https response error, request 8f2c1a77-90be-4c11-a3d2-55aa01c9e7f0';
  const output = textOf(
    times(30, (at) => `${word(at)}: Refreshing state...`),
    `${chain}, after the usual checks of the account, api error QuotaReached: you asked for more room than the plan of this account allows in the region that you chose. Write to the sales team, who can raise it within two working days, or free some space by deleting volumes which nobody uses any longer.`,
  );
  assertHolds(shorten(output, { command: 'infra apply', exitCode: 1, budgetChars: 500 }).text, 'QuotaReached');
  // It never gets so much that it no longer fits.
  for (let budgetChars = 170; budgetChars < 300; budgetChars += 1)
    assertHolds(shorten(output, { command: 'infra apply', exitCode: 1, budgetChars }).text, 'Error: creating');
});

test('a command that failed with only a warning keeps that warning', () => {
  const warning =
    'mirror warning: some files were gone before they could be sent (code 24) at main.c(1338) [sender=3.2]';
  const output = textOf(
    'sending the list of files',
    times(34, (at) =>
      at % 12 === 9 ? `file is gone: "/srv/labels/tmp-${word(at)}${at}c6e0.zpl"` : `labels/2100${at}.zpl`,
    ),
    'sent 412,907 bytes  received 668 bytes  275,716.67 bytes/sec',
    'total size is 88,214,330  speedup is 213.30',
    warning,
  );
  const command = 'mirror labels backup:labels';
  assertHolds(shorten(output, { command, exitCode: 24, budgetChars: 400 }).text, warning);
  assertLacks(Object.values(textsOf(toResult({ ...call, output, command, exitCode: 0 }))).join(), warning);
});

test('a good word under the key of a refusal is no refusal, and a put is no read', () => {
  const output = JSON.stringify({ refusalReasonRaw: 'AUTHORISED', id: 'pay_81xQ' });
  assert.equal(toResult({ ...call, output, exitCode: 0 }).status, 'succeeded');
  const refused = JSON.stringify({ Entries: [...times(5, (at) => ({ Id: `e${at}` })), { ErrorCode: 'Malformed' }] });
  assert.equal(
    toResult({ ...call, output: refused, command: 'cloud events put-events -f a', exitCode: 0 }).status,
    'failed',
  );
});

test('a refused item stands out among pending ones', () => {
  const items = times(30, (at) => ({ ref: `m-${1000 + at}`, status: { name: at === 17 ? 'REJECTED' : 'PENDING' } }));
  const { status, text } = outcomeOf(JSON.stringify({ messages: items }));
  assert.equal(status, 'failed');
  assertHolds(text, 'm-1017', 'REJECTED');
});

test('a refusal deep in a reply stays in its required text, though the call succeeded', () => {
  const output = JSON.stringify({ id: 912, legs: [{ id: 3, declined_message: 'The charge has not settled' }] });
  assertHolds(outcomeOf(output).text, 'The charge has not settled');
});

test('a long reason is shown by its start, ahead of the headers', () => {
  const body = JSON.stringify({ message: `Record 212 is too big. ${times(50, word).join(' ')}`, status: 400 });
  const output = textOf(
    'HTTP/1.1 400 Bad Request',
    times(25, (at) => `X-${word(at)}: 1`),
    '',
    body,
  );
  assertHolds(shorten(output, { command: 'curl -i -d @a.json x', budgetChars: 500 }).text, 'Record 212 is too big');
});

test('a string that carries a whole reply is cut around the outcome of that reply', () => {
  const reply = FORMATS.JSON({ id: 'po_7Hq2Lx90', status: 'processing' });
  const output = JSON.stringify({ content: [{ type: 'text', text: reply }] });
  const { text } = shorten(output, { tool: call.tool, budgetChars: 500 });
  assertHolds(JSON.parse(text).content[0].text, '"id": "po_7Hq2Lx90"', '"status": "processing"');
});

test('a command that `timeout` stopped is unknown, and another that exits 124 has failed', () => {
  const statusOf = (command) => outcomeOf('Sending 3 files\n', { command, exitCode: 124 }).status;
  assert.deepEqual(['timeout 5 ./deploy.sh', './deploy.sh'].map(statusOf), ['unknown', 'failed']);
});

test("a lost connection is unknown, though its line ends in the command's URL", () => {
  const url = 'http://127.0.0.1:8080/api/v2/payouts';
  const output = `http: error: Remote end closed connection without response, at ${url}\n`;
  assert.equal(outcomeOf(output, { command: `http POST ${url} amount=4`, exitCode: 1 }).status, 'unknown');
});

test('a sentence is read, though a dict ends its line', () => {
  const output = `a.cql:15:WriteTimeout: Error from server: ${times(24, word).join(' ')}, so the result is unknown. info={'consistency': 'SERIAL', 'required_responses': 2, 'received_responses': 1}\n`;
  assert.equal(outcomeOf(output, { command: 'cqlsh -f a.cql', exitCode: 2 }).status, 'unknown');
});

test('a failed build that ships gives its deepest cause', () => {
  const output = textOf(
    times(30, (at) => `> Task :${word(at)}:jar UP-TO-DATE`),
    '> Task :client:publish FAILED',
    '',
    'FAILURE: Build failed with an exception.',
    '',
    '* What went wrong:',
    "Execution failed for task ':client:publish'.",
    "> Failed to publish publication 'maven' to repository 'releases'",
    "   > Could not PUT 'client.jar'. Received status code 401 from server: Unauthorized",
    '',
    'BUILD FAILED in 24s',
  );
  const facts = { command: './gradlew publish', exitCode: 1 };
  assertHolds(outcomeOf(output, facts).text, ':client:publish', 'status code 401');
  assertHolds(shorten(output, { ...facts, budgetChars: 500 }).text, ':client:publish', 'status code 401');
});

test("a library's frames are no part of an outcome", () => {
  const output = textOf(
    'bin/rails aborted!',
    'PG::NotNullViolation: ERROR:  column "tenant_id" contains null values',
    "/app/vendor/bundle/gems/activerecord-7.2.2/lib/adapter.rb:1004:in `block in with_raw_connection'",
  );
  const { text } = outcomeOf(output, { command: './release.sh', exitCode: 1 });
  assertHolds(text, 'contains null values');
  assertLacks(text, 'with_raw_connection');
});

test('half a character that a carried reply spells is replaced', () => {
  const output = JSON.stringify({ stdout: 'created order \ud83d ord_7Hq2Lx90Vb' });
  assertHolds(outcomeOf(output).text, 'created order \ufffd ord_7Hq2Lx90Vb');
});
