import { isIP } from 'node:net';
import { createClient, RESP_TYPES } from '@redis/client';

export type Client = ReturnType<typeof newClient>;

/** The only file that knows the client, which takes longer to load than all the rest of the program. */
export function newClient(url: URL) {
  // A host that serves several names picks its certificate by this one. Node sends none unless it is told to.
  const isNamed = url.protocol === 'rediss:' && !isIP(url.hostname.replace(/^\[|\]$/g, ''));
  const tls = isNamed ? { tls: true as const, servername: url.hostname } : {};
  const aborter = new AbortController();
  const socket = { reconnectStrategy: false as const, signal: aborter.signal, ...tls };
  const client = createClient({
    url: url.href,
    RESP: 2,
    disableClientInfo: true,
    // The caller has a shorter deadline of its own.
    commandOptions: { timeout: undefined },
    socket,
  });
  // Each failure also rejects the commands that it hits.
  client.on('error', () => {});
  // An idle connection must not keep a process alive.
  client.unref();
  return {
    connect: () => client.connect(),
    /** Strings in the reply come as bytes. */
    send: (command: readonly (string | Buffer)[]) =>
      client.sendCommand(command, { typeMapping: { [RESP_TYPES.BLOB_STRING]: Buffer } }),
    isOpen: () => client.isOpen,
    destroy() {
      if (client.isOpen) client.destroy();
      // The client leaves a socket that is still connecting.
      aborter.abort();
    },
  };
}
