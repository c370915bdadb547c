// Written by "trc install", and replaced or removed by it. Hands long tool results to tool-result-compressor.
import { spawn } from 'node:child_process';

const SETTINGS = {};
// The host sets no limit of its own.
const TIMEOUT_MS = 8000;

/** Resolves to the program's reply, or to nothing. It never rejects: an error would replace the tool's result. */
function ask(message) {
  let timer;
  return new Promise((resolve, reject) => {
    const input = JSON.stringify(message);
    const [program, ...args] = SETTINGS.command;
    const child = spawn(program, args, { stdio: ['pipe', 'pipe', 'ignore'] });
    const chunks = [];
    timer = setTimeout(() => {
      child.kill('SIGKILL');
      reject();
    }, TIMEOUT_MS);
    child.on('error', reject).on('close', () => resolve(Buffer.concat(chunks).toString()));
    child.stdout.on('data', (chunk) => chunks.push(chunk));
    child.stdin.on('error', reject).end(input);
  })
    .then(JSON.parse)
    .catch(() => undefined)
    .finally(() => clearTimeout(timer));
}

// With one copy of this plugin for the user and one in the project, only the first acts.
const HANDLED = Symbol.for('trc.handled');
globalThis[HANDLED] ??= new WeakSet();
const isFirst = (output) => !globalThis[HANDLED].has(output) && globalThis[HANDLED].add(output);

// The agent that last spoke in each session, since a tool's result does not name it.
const agents = new Map();
const HOUSEKEEPING_AGENTS = ['title', 'summary', 'compaction'];

export const ToolResultCompressor = async ({ directory } = {}) => ({
  'tool.execute.after': async (input, output) => {
    try {
      if ((input.tool !== 'bash' && !Array.isArray(output.content)) || !isFirst(output)) return;
      const reply = await ask({ input, output, directory, agent: agents.get(input.sessionID) });
      if (Array.isArray(reply?.content)) output.content = reply.content;
      else if (typeof reply?.output === 'string') output.output = reply.output;
    } catch {
      // The original goes through.
    }
  },
  'chat.params': async (input) => {
    const agent = input?.agent;
    if (typeof agent === 'string' && !HOUSEKEEPING_AGENTS.includes(agent)) agents.set(input.sessionID, agent);
  },
  event: async (message) => {
    if (message?.event?.type === 'session.compacted') await ask(message.event);
  },
  'experimental.chat.system.transform': async (_input, output) => {
    const { guidance } = SETTINGS;
    if (guidance && Array.isArray(output?.system) && !output.system.includes(guidance)) output.system.push(guidance);
  },
});
