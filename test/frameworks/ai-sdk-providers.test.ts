import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAI } from '@ai-sdk/openai';
import { generateText, jsonSchema, stepCountIs, tool } from 'ai';
import { withCompressor } from '../../lib/frameworks/ai-sdk.ts';
import { ERROR_LINE, failingLog, refIn } from '../support/failing-log.ts';
import { anthropicContract, mockAnthropic, mockOpenAi } from './providers.ts';

const inputSchema = jsonSchema({ type: 'object' });
const converse = (model, tools, options) =>
  generateText({ ...withCompressor({ model, tools }, options), prompt: 'go', stopWhen: stepCountIs(30) });
const claude = (fetch) => createAnthropic({ apiKey: 'none', fetch })('claude-sonnet-4-5');

anthropicContract(
  async ({ fetch, options, execute }) =>
    (await converse(claude(fetch), { shell: tool({ inputSchema, execute }) }, options)).text,
);

const FOUND = Array.from({ length: 200 }, (_, index) => ({
  type: 'function',
  name: `found_${index}`,
  description: failingLog(3, index),
  parameters: { type: 'object' },
}));

/** The outputs in the last request of a run that uses each of OpenAI's own tools. */
async function builtInOutputs(options) {
  const { bodies, fetch } = mockOpenAi([
    { type: 'shell_call', action: { commands: ['npm test'] } },
    { type: 'shell_call', action: { commands: ['cd src', 'cat cases.js'] } },
    { type: 'local_shell_call', action: { type: 'exec', command: ['npm', 'test'], env: {} } },
    { type: 'apply_patch_call', operation: { type: 'delete_file', path: 'a.js' } },
    { type: 'tool_search_call', execution: 'client', arguments: { goal: 'any' } },
  ]);
  const openai = createOpenAI({ apiKey: 'none', fetch });
  const ran = ({ action }) => {
    const outcome = { type: 'exit', exitCode: action.commands.length === 1 ? 3 : 0 };
    return { output: [{ stdout: failingLog(1000), stderr: '', outcome }] };
  };
  const tools = {
    shell: openai.tools.shell({ execute: ran }),
    local_shell: openai.tools.localShell({ execute: () => ({ output: failingLog(1000, 1) }) }),
    apply_patch: openai.tools.applyPatch({ execute: () => ({ status: 'failed', output: failingLog(1000, 2) }) }),
    search: openai.tools.toolSearch({ execution: 'client', execute: () => ({ tools: FOUND }) }),
  };
  await converse(openai('gpt-5'), tools, options);
  return bodies[5].input.filter(({ type }) => type?.endsWith('_output'));
}

test("OpenAI's own tools keep their shape, and a shell gives its commands and exit code", async () => {
  const [run, read, local, patch, search] = await builtInOutputs({});
  assert.match(run.output[0].stdout, /^\[trc: .*exit 3/);
  assert.equal(read.output[0].stdout, failingLog(1000));
  for (const text of [run.output[0].stdout, local.output, patch.output])
    assert.ok(refIn(text) && text.includes(ERROR_LINE));
  assert.deepEqual(search.tools, FOUND);
});

for (const historyBudgetChars of [1500, 100, 1]) {
  test(`they keep it under a history budget of ${historyBudgetChars}`, async () => {
    const errors = [];
    const [run, read, local, patch, search] = await builtInOutputs({
      historyBudgetChars,
      onError: (error) => errors.push(error),
    });
    const texts = [run.output[0].stdout, read.output[0].stdout, local.output, patch.output];
    assert.ok(texts.join('').length <= historyBudgetChars);
    assert.deepEqual([run.output[0].outcome, patch.status], [{ type: 'exit', exit_code: 3 }, 'failed']);
    assert.deepEqual([search.tools, errors], [FOUND, []]);
  });
}

test("Anthropic's own tools are shortened, but not a screenshot or a result that a program reads", async () => {
  const caller = { type: 'code_execution_20250825', tool_id: 'srvtoolu_1' };
  const calls = [{ name: 'bash', input: { command: 'make' } }, { name: 'computer' }, { name: 'rows', caller }];
  const { bodies, fetch } = mockAnthropic((step) =>
    step === 0
      ? calls.map((call) => ({ type: 'tool_use', id: call.name, input: { action: 'screenshot' }, ...call }))
      : [{ type: 'text', text: 'done' }],
  );
  const own = createAnthropic({ apiKey: 'none', fetch }).tools;
  const screenshot = { type: 'image', data: 'iVBO'.repeat(9000) };
  await converse(claude(fetch), {
    bash: own.bash_20250124({ execute: () => ({ stdout: failingLog(), exitCode: 2 }) }),
    computer: own.computer_20250124({ displayWidthPx: 8, displayHeightPx: 6, execute: () => screenshot }),
    rows: tool({ inputSchema, execute: () => failingLog() }),
  });
  const [bash, computer, rows] = bodies[1].messages[2].content.map(({ content }) => content);
  assert.match(JSON.parse(bash).stdout, /^\[trc: .*exit 2/);
  assert.ok(computer === JSON.stringify(screenshot) && rows === failingLog());
});
