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

// The one process that keeps the history budget. It ends at once if none is set, and else when the host does.
const budget = { child: undefined, waiting: [], failures: 0 };
const MOST_FAILURES = 3;

function startBudget() {
  const [program, ...args] = SETTINGS.command;
  const child = spawn(program, [...args, '--history'], { stdio: ['pipe', 'pipe', 'ignore'], windowsHide: true });
  const end = (status) => {
    if (budget.child !== child) return;
    budget.child = undefined;
    budget.failures += status === 0 ? MOST_FAILURES : 1;
    for (const resolve of budget.waiting.splice(0)) resolve();
  };
  let rest = '';
  child.stdout.setEncoding('utf8').on('data', (chunk) => {
    const lines = chunk.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop();
    if (budget.child === child) for (const line of lines) budget.waiting.shift()?.(line);
  });
  child.on('error', end).on('close', end);
  child.stdin.on('error', () => {});
  for (const handle of [child, child.stdin, child.stdout]) handle.unref?.();
  return Object.assign(child, { end });
}

/** Resolves to pairs of a place and the message to send there. After any fault there are none. */
async function changesTo(request) {
  if (budget.failures >= MOST_FAILURES) return [];
  let timer;
  try {
    const line = `${JSON.stringify(request)}\n`;
    budget.child ??= startBudget();
    const { child } = budget;
    const answer = new Promise((resolve) => budget.waiting.push(resolve));
    // The first request of a resumed session goes through all of its past.
    timer = setTimeout(() => {
      child.kill('SIGKILL');
      child.end();
    }, 2 * TIMEOUT_MS);
    child.stdin.write(line);
    const changes = [...JSON.parse(await answer).changes];
    budget.failures = 0;
    return changes;
  } catch {
    return [];
  } finally {
    clearTimeout(timer);
  }
}

// With one copy of this plugin for the user and one in the project, only the first acts.
const HANDLED = Symbol.for('trc.handled');
globalThis[HANDLED] ??= new WeakSet();
const isFirst = (output) => !globalThis[HANDLED].has(output) && globalThis[HANDLED].add(output);

// The agent that last spoke in each session, since a tool's result does not name it.
const agents = new Map();
const HOUSEKEEPING_AGENTS = ['title', 'summary', 'compaction'];

// The index of each session's last compaction. The same past gives the same index, so a restart changes nothing.
const indexes = new Map();

/** Pictures and diffs are most of a long session, and of no use to the index. */
const slim = ({ info: { role, summary }, parts }) => ({
  info: { role, summary: summary === true },
  parts: parts
    .filter(({ type }) => type === 'text' || type === 'tool')
    .map(({ state, ...part }) => {
      const { exit, interrupted, output } = state?.metadata ?? {};
      const metadata = { exit, ...(interrupted && { interrupted, output }) };
      return { ...part, state: state && { ...state, attachments: undefined, metadata } };
    }),
});

async function indexUpTo({ id, sessionID }, agent, client) {
  const { data } = await client.session.messages({ path: { id: sessionID }, signal: AbortSignal.timeout(TIMEOUT_MS) });
  const past = data.slice(0, data.findIndex(({ info }) => info.id === id) + 1).map(slim);
  return (await ask({ past, agent }))?.index;
}

async function addIndex(messages, client) {
  // The turns that the host keeps come after the summary, and may hold an older one.
  const at = messages.findIndex(({ info }) => info.summary === true && info.finish && !info.error);
  if (at < 0) return;
  const { info, parts } = messages[at];
  const { agent } = messages.findLast((message) => message.info.role === 'user').info;
  const key = `${info.id} ${agent}`;
  if (indexes.get(info.sessionID)?.key !== key) {
    indexes.set(info.sessionID, { key, made: indexUpTo(info, agent, client).catch(() => undefined) });
  }
  const index = await indexes.get(info.sessionID).made;
  if (typeof index !== 'string') return;
  const part = { id: `${info.id}-trc`, sessionID: info.sessionID, messageID: info.id, type: 'text', synthetic: true };
  messages[at] = { info, parts: [...parts, { ...part, text: `\n\n${index}` }] };
}

export const ToolResultCompressor = async ({ client, directory } = {}) => ({
  'experimental.chat.messages.transform': async (_input, output) => {
    try {
      if (!isFirst(output)) return;
      // The host goes on with this list, and saves nothing of it.
      const { messages } = output;
      await addIndex(messages, client);
      for (const [at, message] of await changesTo({ messages })) messages[at] = message;
    } catch {
      // An error would end the host's run.
    }
  },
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
