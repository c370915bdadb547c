// Written by "trc install", and replaced or removed by it. Hands long tool results to tool-result-compressor.
import { execFile, spawn } from 'node:child_process';

const SETTINGS = {};
// The host sets no limit of its own.
const TIMEOUT_MS = 8000;

/** Resolves to the program's reply, or to nothing. It never rejects. */
function ask(message) {
  return new Promise((resolve, reject) => {
    const [program, ...args] = SETTINGS.command;
    const limits = { timeout: TIMEOUT_MS, killSignal: 'SIGKILL', maxBuffer: Number.POSITIVE_INFINITY };
    const input = JSON.stringify(message);
    const child = execFile(program, args, limits, (error, stdout) => (error ? reject(error) : resolve(stdout)));
    child.stdin.on('error', reject).end(input);
  })
    .then(JSON.parse)
    .catch(() => undefined);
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
