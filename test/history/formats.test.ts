import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hashOf } from '../../lib/base/hash.ts';
import { shortRef } from '../../lib/base/ref.ts';
import { createCompressor } from '../../lib/index.ts';
import { ERROR_LINE, failingLog, passingLine, refIn } from '../support/failing-log.ts';

const LOG = failingLog(1000);
const RUN = { command: 'npm test' };
const DATA = 'A'.repeat(20_000);
const UNKNOWN = { type: 'hologram', text: LOG };
const MARK = { type: 'ephemeral' };
const BREAKPOINT = { mode: 'explicit' };
const schema = { type: 'object' };

async function sentFor(body, options = {}) {
  const [before, errors] = [structuredClone(body), []];
  const answer = await createCompressor().history(body, { ...options, onError: (error) => errors.push(error) });
  assert.deepEqual([body, errors], [before, []]);
  return answer;
}

const isShortened = (text) => Boolean(refIn(text)) && text.includes(ERROR_LINE) && text.length < LOG.length / 4;

/** Each format has a `step` for a call and its result, a `body` around steps, and ways to read those back. */
const anthropic = {
  body: (messages) => ({ tools: [{ name: 'shell', input_schema: schema }], messages }),
  step: (id, name, input, content, more = {}) => [
    { role: 'assistant', content: [{ type: 'tool_use', id, name, input }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content, ...more }] },
  ],
  last: ({ messages }) => messages.at(-1).content[0].content,
  tools: ({ tools }) => tools.map(({ name, input_schema }) => [name, input_schema.type]),
  empty: [undefined, '', [], [{ type: 'text', text: '' }]],
};
const chat = {
  body: (messages) => ({ tools: [{ type: 'function', function: { name: 'shell', parameters: schema } }], messages }),
  step: (id, name, input, content) => [
    { role: 'assistant', tool_calls: [{ id, type: 'function', function: { name, arguments: JSON.stringify(input) } }] },
    { role: 'tool', tool_call_id: id, content },
  ],
  last: ({ messages }) => messages.at(-1).content,
  tools: ({ tools }) => tools.map((tool) => [tool[tool.type].name, tool.function.parameters.type]),
  empty: ['', []],
};
const functions = {
  body: (messages) => ({ functions: [{ name: 'shell', parameters: schema }], messages }),
  step: (_, name, input, content) => [
    { role: 'assistant', content: null, function_call: { name, arguments: JSON.stringify(input) } },
    { role: 'function', name, content },
  ],
  last: chat.last,
  tools: (request) => request.functions.map(({ name, parameters }) => [name, parameters.type]),
  empty: ['', null],
};
const responses = {
  body: (input) => ({ tools: [{ type: 'function', name: 'shell', parameters: schema }], input }),
  step: (call_id, name, input, output) => [
    { type: 'function_call', call_id, name, arguments: JSON.stringify(input) },
    { type: 'function_call_output', call_id, output },
  ],
  last: ({ input }) => input.at(-1).output,
  tools: ({ tools }) => tools.map(({ name, parameters }) => [name, parameters.type]),
  empty: ['', []],
};

function geminiWith(spell, around = (tools) => tools) {
  const [declarations, schemaKey] = [spell('functionDeclarations'), spell('parametersJsonSchema')];
  const [call, answer] = [spell('functionCall'), spell('functionResponse')];
  return {
    body: (contents) => ({
      ...around({ tools: [{ [declarations]: [{ name: 'shell', [schemaKey]: schema }] }] }),
      contents,
    }),
    step: (_, name, args, output, more = {}) => [
      { role: 'model', parts: [{ [call]: { name, args }, [spell('thoughtSignature')]: 'signed' }] },
      {
        role: 'user',
        parts: [{ [answer]: { name, response: typeof output === 'string' ? { output } : output, ...more } }],
      },
    ],
    last: ({ contents }) => contents.at(-1).parts[0][answer].response.output,
    tools: (request) =>
      (request.config ?? request).tools[0][declarations].map((one) => [one.name, one[schemaKey].type]),
    empty: ['', {}, undefined],
  };
}
const gemini = geminiWith(String);

const formats = {
  Anthropic: anthropic,
  'Chat Completions': chat,
  'Chat Completions with functions': functions,
  Responses: responses,
  Gemini: gemini,
  'Gemini in snake case': geminiWith((key) => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)),
  'Gemini with a config': geminiWith(String, (config) => ({ config })),
};

for (const [name, { body, step, last, tools, empty }] of Object.entries(formats)) {
  test(`${name}: a log is shortened, a file read is not, and the call stays as it was`, async () => {
    const [call, result] = step('a', 'shell', RUN, LOG);
    const { request } = await sentFor(body([call, result]));
    assert.ok(isShortened(last(request)));
    assert.deepEqual((request.messages ?? request.input ?? request.contents)[0], call);
    const read = await sentFor(body([call, result, ...step('b', 'shell', { command: 'cat cases.js' }, LOG)]));
    assert.equal(last(read.request), LOG);
  });

  test(`${name}: the restore tool is added once, from the first request on`, async () => {
    const { request } = await sentFor(body([]));
    assert.deepEqual(tools(request), [
      ['shell', 'object'],
      ['restore_result', 'object'],
    ]);
    assert.deepEqual((await sentFor(request)).request, request);
  });

  test(`${name}: an empty answer of the restore tool is filled in, and any other stays`, async () => {
    const restore = { ref: shortRef(hashOf(LOG)), lines: '77' };
    const answered = async (answer) => {
      const steps = [...step('a', 'shell', RUN, LOG), ...step('b', 'restore_result', restore, answer)];
      const sent = last((await sentFor(body(steps))).request);
      return sent[0].text ?? sent;
    };
    for (const answer of empty) assert.equal(await answered(answer), `${passingLine(77)}\n`);
    assert.equal(await answered('my own'), 'my own');
  });
}

const textDocument = { type: 'document', source: { type: 'text', media_type: 'text/plain', data: LOG } };
const mixed = {
  Anthropic: [
    { type: 'text', text: LOG, cache_control: MARK },
    { type: 'image', source: { type: 'base64', media_type: 'image/png', data: DATA }, cache_control: MARK },
    textDocument,
    { type: 'search_result', source: 'ci', title: 'CI', content: [{ type: 'text', text: LOG }] },
    { type: 'tool_reference', tool_name: 'shell' },
  ],
  'Chat Completions': [
    { type: 'text', text: LOG, prompt_cache_breakpoint: BREAKPOINT },
    { type: 'image_url', image_url: { url: `data:image/png;base64,${DATA}` } },
  ],
  Responses: [
    { type: 'input_text', text: LOG, prompt_cache_breakpoint: BREAKPOINT },
    { type: 'input_image', image_url: `data:image/png;base64,${DATA}` },
    { type: 'input_file', filename: 'a.pdf', file_data: DATA },
  ],
};

for (const [name, [text, ...others]] of Object.entries(mixed)) {
  test(`${name}: images, documents, cache marks and unknown parts pass beside a text`, async () => {
    const { body, step, last } = formats[name];
    const [sent, ...rest] = last((await sentFor(body(step('a', 'shell', RUN, [text, ...others, UNKNOWN])))).request);
    assert.ok(isShortened(sent.text));
    assert.deepEqual([{ ...sent, text: LOG }, ...rest], [text, ...others, UNKNOWN]);
  });
}

/** The request with these steps first, under a budget that leaves nothing of them. */
async function emptied({ body, step }, steps) {
  return (await sentFor(body([...steps, ...step('z', 'shell', RUN, LOG)]), { historyBudgetChars: 1 })).request;
}

test('a cache mark outlives the text that it stood on', async () => {
  const { messages } = await emptied(anthropic, anthropic.step('a', 'shell', RUN, [mixed.Anthropic[0]]));
  assert.deepEqual(messages[1].content, [{ type: 'tool_result', tool_use_id: 'a', content: '', cache_control: MARK }]);
  const { input } = await emptied(responses, responses.step('a', 'shell', RUN, [mixed.Responses[0]]));
  assert.deepEqual(input[1].output, [{ ...mixed.Responses[0], text: '' }]);
});

test("Anthropic: a user's document, and results that a server made or a program reads, pass", async () => {
  const [call, result] = anthropic.step('a', 'rows', {}, LOG);
  call.content[0].caller = { type: 'code_execution_20260120', tool_id: 's' };
  const fetched = { type: 'mcp_tool_result', tool_use_id: 'm', content: [{ type: 'text', text: LOG }] };
  const steps = [
    { role: 'user', content: [textDocument, UNKNOWN] },
    { role: 'assistant', content: [fetched] },
    call,
    result,
  ];
  assert.deepEqual((await emptied(anthropic, steps)).messages.slice(0, 4), steps);
});

test('Anthropic: a packed result says that it failed, however the request marks that', async () => {
  const listing = (run) => Array.from({ length: 60 }, (_, index) => `row ${run} of batch ${index} was read`).join('\n');
  const marks = [{ is_error: true }, { status: 'failed' }, {}, {}, {}];
  const steps = marks.flatMap((more, run) => anthropic.step(`${run}`, 'shell', {}, listing(run), more));
  const { messages } = (await sentFor(anthropic.body(steps), { historyBudgetChars: 5000 })).request;
  const saysFailed = (at) => /^\[trc: [^\]]*failed/.test(messages[at].content[0].content);
  assert.deepEqual([1, 3, 5].map(saysFailed), [true, true, false]);
});

test('a request that leaves its past with the provider is not cut when no store is named', async () => {
  const thread = { type: 'continue', previous_message_id: 'msg_1' };
  for (const [format, past] of [
    [anthropic, { thread }],
    [responses, { previous_response_id: 'resp_1' }],
  ]) {
    const body = { ...format.body(format.step('a', 'shell', RUN, LOG).slice(1)), ...past };
    assert.equal(format.last((await sentFor(body)).request), LOG);
  }
});

test("Responses: the provider's own tools keep their shape, and screenshots and reasoning pass", async () => {
  const outcome = { type: 'exit', exit_code: 3 };
  const passing = [
    { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: DATA },
    { type: 'computer_call_output', call_id: 'e', output: { type: 'computer_screenshot', image_url: DATA } },
    { type: 'mcp_call', id: 'f', name: 'logs', server_label: 'ci', arguments: '{}', output: LOG },
    { type: 'function_call_output', call_id: 'g', output: LOG, caller: { type: 'program', caller_id: 'p' } },
    UNKNOWN,
  ];
  const { request } = await sentFor(
    responses.body([
      { type: 'shell_call', call_id: 'a', action: { commands: ['npm test'] } },
      { type: 'shell_call_output', call_id: 'a', output: [{ stdout: LOG, stderr: '', outcome }] },
      { type: 'local_shell_call_output', id: 'b', output: failingLog(1000, 1) },
      { type: 'apply_patch_call_output', call_id: 'c', status: 'failed', output: failingLog(1000, 2) },
      { type: 'custom_tool_call_output', call_id: 'd', output: failingLog(1000, 3) },
      ...passing,
    ]),
  );
  const [[{ stdout, ...run }], ...texts] = request.input.slice(1, 5).map(({ output }) => output);
  assert.match(stdout, /^\[trc: .*exit 3/);
  assert.deepEqual(run, { stderr: '', outcome });
  assert.deepEqual(texts.map(isShortened), [true, true, true]);
  assert.deepEqual(request.input.slice(5), passing);
});

test('Responses: tools that are given in the conversation count as tools', async () => {
  const given = { type: 'additional_tools', role: 'developer', tools: responses.body([]).tools };
  const { request } = await sentFor({ input: [given, ...responses.step('a', 'shell', RUN, LOG)] });
  assert.deepEqual(responses.tools(request), [['restore_result', 'object']]);
  assert.ok(isShortened(responses.last(request)));
});

test('Responses: an edit is reported once, also when a screenshot comes next', async () => {
  const steps = [1, 2, 3].flatMap((run) => responses.step(`${run}`, 'shell', {}, failingLog(40, run)));
  const isEdit = async (input) => (await sentFor(responses.body(input), { historyBudgetChars: 4000 })).report.edited;
  assert.deepEqual(
    [await isEdit(steps), await isEdit([...steps, { type: 'computer_call', call_id: 'c' }])],
    [true, false],
  );
});

test('Gemini: media beside and inside a response pass, and an object stays an object', async () => {
  const parts = [{ inlineData: { mimeType: 'image/png', data: DATA } }];
  const [call, result] = gemini.step('a', 'shell', RUN, { log: LOG, code: 3 }, { parts });
  const beside = [...parts, { text: LOG }, { functionResponse: { name: 'look', parts } }];
  const { contents } = (await sentFor(gemini.body(['go', call, { ...result, parts: [...result.parts, ...beside] }])))
    .request;
  const [{ functionResponse: sent }, ...rest] = contents[2].parts;
  assert.ok(sent.response.log.length < LOG.length / 2 && sent.response.log.includes(ERROR_LINE));
  assert.deepEqual([contents[0], sent.response.code, sent.parts, rest], ['go', 3, parts, beside]);
});

test('Gemini: an error stays an error when nothing is left of it', async () => {
  const { contents } = await emptied(gemini, gemini.step('a', 'shell', RUN, { error: { code: 500, message: LOG } }));
  assert.deepEqual(contents[1].parts[0].functionResponse.response, { error: '' });
});
