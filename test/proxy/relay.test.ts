import assert from 'node:assert/strict';
import { PassThrough } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { test } from 'node:test';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { compressOptions } from '../../lib/options/compress.ts';
import { settle } from '../../lib/options/option.ts';
import { Relay } from '../../lib/proxy/relay.ts';
import { Session } from '../../lib/proxy/session.ts';
import { failingLog } from '../support/failing-log.ts';
import { request, textResponse, toolCall } from './support.ts';

const LONG = `${textResponse(1, failingLog(200))}\n`;

/** A relay between streams, whose jobs end when the test says. */
function startRelay(session = new Session(settle(compressOptions, {}), true)) {
  const [client, server] = [0, 1].map(() => ({ from: new PassThrough(), to: new PassThrough() }));
  const [jobs, warnings] = [[], []];
  const run = async (name) =>
    name === 'recordWhole' || new Promise((resolve, reject) => jobs.push({ name, resolve, reject }));
  const done = new Relay(client, server, { session, thread: { run } }, (message) => warnings.push(message)).run();
  async function say(peer, text) {
    peer.from.write(text);
    await nextTurn();
  }
  async function heard(peer) {
    await nextTurn();
    // Node 26 gives one chunk at a time.
    const chunks = [];
    for (let chunk = peer.to.read(); chunk; chunk = peer.to.read()) chunks.push(chunk);
    return Buffer.concat(chunks).toString();
  }
  return { client, server, jobs, warnings, done, say, heard };
}

test('what is not shortened arrives byte for byte, however it is split', async () => {
  const bytes = Buffer.concat([
    Buffer.from(`\ufeffStarting…\r\n\n${toolCall(1, 'x')}\n{ "id" : 1.0 , "result":{"n":1e400,"s":"\\u00e9"} }\r\n`),
    Buffer.from([0xff, 0, 0xc3, 0x0a]),
    Buffer.from('null\n[]\n{"unfinished'),
  ]);
  for (const size of [1, 7, 1000]) {
    const { client, server, done } = startRelay();
    const heard = Promise.all([buffer(server.to), buffer(client.to)]);
    for (const { from } of [client, server]) {
      for (let at = 0; at < bytes.length; at += size) from.write(bytes.subarray(at, at + size));
      from.end();
    }
    await done;
    client.to.end();
    assert.deepEqual(await heard, [bytes, bytes]);
  }
});

test('other lines go both ways while a result is being shortened, and the saving counts once it is sent', async () => {
  const { client, server, jobs, say, heard } = startRelay();
  const ping = `${request(2, 'ping')}\n`;
  await say(client, `${toolCall(1, 'x')}\n`);
  await heard(server);
  await say(server, LONG + ping);
  await say(client, ping);
  assert.deepEqual([await heard(client), await heard(server), jobs.length], [ping, ping, 1]);
  jobs[0].resolve({ line: 'short', saving: {} });
  assert.deepEqual([await heard(client), jobs[1].name], ['short\n', 'record']);
});

test('a result that was cancelled meanwhile is no saving', async () => {
  const { client, server, jobs, say, heard } = startRelay();
  await say(client, `${toolCall(1, 'x')}\n`);
  await say(server, LONG);
  await say(client, `${request(undefined, 'notifications/cancelled', { requestId: 1 })}\n`);
  jobs[0].resolve({ line: 'short', saving: {} });
  assert.deepEqual([await heard(client), jobs.length], ['short\n', 1]);
});

test("after a fault the original goes through, before a dying server's unfinished line", async () => {
  const { client, server, jobs, warnings, done, say, heard } = startRelay();
  await say(client, `${toolCall(1, 'x')}\n`);
  await say(server, `${LONG}{"id":`);
  server.from.end();
  await nextTurn();
  jobs[0].reject(new Error('broken'));
  await done;
  assert.deepEqual([await heard(client), warnings], [`${LONG}{"id":`, ['a result passes whole: broken']]);
});

test('a line that cannot be judged goes through', async () => {
  const { client, server, say, heard } = startRelay({ fromServer: () => assert.fail('broken') });
  await say(server, LONG);
  assert.equal(await heard(client), LONG);
});

test('a client that does not read slows the server down', async () => {
  const { client, server, say } = startRelay();
  for (let count = 0; count < 50; count += 1) await say(server, LONG);
  assert.ok(client.to.writableLength < 10 * LONG.length && server.from.isPaused());
  let size = 0;
  for await (const chunk of client.to) {
    size += chunk.length;
    if (size === 50 * LONG.length) break;
  }
});
