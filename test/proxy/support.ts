import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { bareEnv, bin, root, scratch } from '../support/cli.ts';

export const request = (id, method, params) => JSON.stringify({ jsonrpc: '2.0', id, method, params });
export const toolCall = (id, name, args = {}, more = {}) =>
  request(id, 'tools/call', { name, arguments: args, ...more });
export const response = (id, result) => JSON.stringify({ jsonrpc: '2.0', id, result });
export const textBlock = (text) => ({ type: 'text', text });
export const textResponse = (id, text) => response(id, { content: [textBlock(text)] });
export const textIn = (line) => JSON.parse(line).result.content[0].text;

/** The real command in front of `scripted-server.mjs`. */
export function startProxy({ flags = [], serverFlags = [], home = scratch(), env = {}, program = bin } = {}) {
  const server = [process.execPath, join(root, 'test/proxy/scripted-server.mjs'), ...serverFlags];
  const options = { cwd: home, env: { ...bareEnv(home), ...env }, timeout: 120_000 };
  const child = spawn(process.execPath, [program, 'proxy', ...flags, '--', ...server], options);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const ended = Promise.all([once(child, 'close'), text(child.stderr)]).then(([[status], stderr]) => ({
    status,
    stderr,
  }));
  const send = (line) => child.stdin.write(`${line}\n`);
  const next = async () => (await lines.next()).value;
  return {
    child,
    home,
    ended,
    send,
    next,
    /** Has the server answer a call with `text`, and resolves to the line that arrives. */
    answerWith(id, text) {
      send(toolCall(id, 'run_tests', { print: `${textResponse(id, text)}\n` }));
      return next();
    },
    close() {
      child.stdin.end();
      return ended;
    },
  };
}
