// Needs: npm install @openai/agents zod
import { Agent, run, setTracingDisabled, tool } from '@openai/agents';
import { assistantMessage, functionCall, modelResponder, ScriptedModel } from '@openai/agents/testing';
import { attachCompressor } from 'tool-result-compressor/openai-agents';
import { z } from 'zod';
import { nextCall, runTests } from './test-run.mjs';

setTracingDisabled(true);

const reply = modelResponder(({ request }) => {
  const results = request.input.filter(({ type }) => type === 'function_call_result').map(({ output }) => output.text);
  const call = nextCall(results);
  return [call ? functionCall(call.name, call.args, { callId: `call-${results.length}` }) : assistantMessage('done')];
});

// Stands in for your provider's model.
const model = new ScriptedModel([reply, reply, reply]);

const shell = tool({
  name: 'shell',
  description: 'Run a command',
  parameters: z.object({ command: z.string() }),
  execute: () => runTests().output,
});

const agent = new Agent({ name: 'coder', model, tools: [shell] });
await run(agent, 'Why do the tests fail?', attachCompressor(agent));
