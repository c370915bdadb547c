// The extension for pi.
import { ask, changesTo, SETTINGS } from '../common/program.js';

// With one copy of this extension for the user and one in the project, only the first acts on a call.
const HANDLED = Symbol.for('trc.handled');
globalThis[HANDLED] ??= new WeakSet();
const isFirst = (input) => !globalThis[HANDLED].has(input) && globalThis[HANDLED].add(input);

// The index of the last compaction. The same past gives the same index, so a restart changes nothing.
let index;

/** Pictures and a tool's details are most of a long session, and of no use to the index. */
function slim({ type, summary, message }) {
  const content = message?.content?.filter?.((block) => block.type !== 'image') ?? message?.content;
  return { type, summary, message: message && { ...message, content, details: undefined } };
}

async function addIndex(messages, sessionManager, activeTools) {
  const message = messages.find(({ role }) => role === 'compactionSummary');
  if (!message) return;
  const branch = sessionManager.getBranch();
  const past = branch.slice(0, branch.findLastIndex(({ type }) => type === 'compaction') + 1);
  const key = `${sessionManager.getSessionId()} ${past.at(-1)?.id} ${activeTools.includes('mcp__trc__restore')}`;
  if (index?.key !== key) index = { key, made: ask({ past: past.map(slim), activeTools }) };
  const text = (await index.made)?.index;
  if (typeof text === 'string') message.summary += `\n\n${text}`;
}

export default (pi) => {
  // The messages are copies. They are changed in place, since a new list would make the host merge its system messages.
  pi.on('context', async ({ messages }, context) => {
    if (!isFirst(context)) return;
    const [session, activeTools] = [context.sessionManager.getSessionId(), pi.getActiveTools()];
    await addIndex(messages, context.sessionManager, activeTools);
    for (const [at, { content }] of await changesTo({ messages, session, activeTools })) messages[at].content = content;
  });

  pi.on('tool_result', async (event, context) => {
    const { toolName, input, content, details, structuredContent, parentToolCallId } = event;
    // A call with a parent comes from a script, which needs the whole result.
    if (parentToolCallId || !/^(?:bash$|powershell$|mcp__)/.test(toolName) || !isFirst(input)) return undefined;
    const reply = await ask({
      toolName,
      input,
      content,
      fullOutputPath: details?.fullOutputPath,
      exitCode: structuredContent?.exit_code,
      session: context.sessionManager.getSessionId(),
      activeTools: pi.getActiveTools(),
      cwd: context.cwd,
    });
    return Array.isArray(reply?.content) ? { content: reply.content } : undefined;
  });

  // A move to another branch of the session drops earlier results, as a compaction does.
  for (const name of ['session_compact', 'session_tree']) {
    pi.on(name, async (_event, context) => {
      await ask({ compacted: context.sessionManager.getSessionId() });
    });
  }

  pi.on('before_agent_start', ({ systemPromptOptions: { promptGuidelines } }) => {
    const { guidance } = SETTINGS;
    if (guidance && !promptGuidelines.includes(guidance)) promptGuidelines.push(guidance);
  });
};
