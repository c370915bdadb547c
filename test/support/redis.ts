import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { createClient, RESP_TYPES } from '@redis/client';

const serverUrl = process.env.TRC_TEST_REDIS_URL;

/** Options for a test that needs the server of `.ci/redis.sh`. */
export const needsRedis = { skip: !serverUrl && 'no Redis server; source .ci/redis.sh' };

/** Empties a database, and gives its URL and a way to send it commands. Each test file takes a number of its own. */
export async function emptyDatabase(t, number) {
  const url = `${serverUrl}/${number}`;
  const client = await createClient({ url, RESP: 2 }).connect();
  t.after(() => client.destroy());
  await client.flushDb();
  const send = (...command) => client.sendCommand(command, { typeMapping: { [RESP_TYPES.BLOB_STRING]: Buffer } });
  return { url, send, keys: async () => (await send('KEYS', '*')).map(String).sort() };
}

/** A server on loopback that hands each connection to `serve`. `drop` cuts the connections that it has. */
export async function listen(t, serve) {
  const sockets = new Set();
  const server = createServer((socket) => {
    sockets.add(socket.on('error', () => {}));
    serve(socket);
  });
  const drop = () => {
    for (const socket of sockets) socket.destroy();
  };
  t.after(() => {
    server.close();
    drop();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { port: server.address().port, drop, close: () => server.close() };
}

/** Stands before the real server, and passes on only the bytes that `passes` lets through, after a delay. */
export async function proxy(t, url, passes = (_bytes) => true, delayMs = 0) {
  const target = new URL(url);
  const { port, drop } = await listen(t, (socket) => {
    const upstream = connect(Number(target.port), target.hostname).on('error', () => {});
    upstream.pipe(socket);
    socket
      .on('data', (bytes) => passes(bytes) && setTimeout(() => upstream.write(bytes), delayMs))
      .on('close', () => upstream.destroy());
  });
  return { url: Object.assign(new URL(url), { port }).href, drop };
}
