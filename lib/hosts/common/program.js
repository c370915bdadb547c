// How a plugin talks to our program. The build joins this with each plugin, since a host is given one file.
import { spawn } from 'node:child_process';

// `trc install` fills this in.
export const SETTINGS = {};
// The host sets no limit of its own.
export const TIMEOUT_MS = 8000;

/** Resolves to the program's reply, or to nothing. It never rejects: an error would replace the tool's result. */
export function ask(message) {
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
export async function changesTo(request) {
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
