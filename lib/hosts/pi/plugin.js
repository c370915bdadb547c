// Written by "trc install", and replaced or removed by it. Hands long tool results to tool-result-compressor.
import { execFile } from 'node:child_process';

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

// With one copy of this extension for the user and one in the project, only the first acts on a call.
const HANDLED = Symbol.for('trc.handled');
globalThis[HANDLED] ??= new WeakSet();
const isFirst = (input) => !globalThis[HANDLED].has(input) && globalThis[HANDLED].add(input);

export default (pi) => {
  pi.on('tool_result', async (event, context) => {
    const { toolName, input, content, details, structuredContent, parentToolCallId } = event;
    // A call with a parent comes from a script, which needs the whole result.
    if (parentToolCallId || (toolName !== 'bash' && !toolName.startsWith('mcp__')) || !isFirst(input)) return undefined;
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
