// The plugin for OpenCode and Kilo.
import { ask, changesTo, SETTINGS, TIMEOUT_MS } from '../common/program.js';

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
