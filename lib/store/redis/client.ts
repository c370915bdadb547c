import { createClient, RESP_TYPES } from '@redis/client';

export type Client = ReturnType<typeof newClient>;

/** The only file that knows the client, which takes longer to load than all the rest of the program. */
export function newClient(url: string) {
  const aborter = new AbortController();
  const client = createClient({
    url,
    RESP: 2,
    disableClientInfo: true,
    // The caller has a shorter deadline of its own.
    commandOptions: { timeout: undefined },
    socket: { reconnectStrategy: false, signal: aborter.signal },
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
