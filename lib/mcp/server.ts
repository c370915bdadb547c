import { finished, PassThrough, type Readable, type Writable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type CallToolResult, McpServer, type StandardSchemaWithJSON } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { isCompressorError } from '../base/errors.ts';
import { VERSION } from '../base/version.ts';
import { argumentsSchema, messageForModel } from '../options/tool-arguments.ts';
import type { PackDocument } from '../pack/types.ts';
import { type McpTool, type Services, tools } from './tools.ts';

const LARGEST_MESSAGE_BYTES = 64 * 2 ** 20;

export interface Streams {
  readonly input: Readable;
  readonly output: Writable;
  /** For the log that a host keeps of its servers. */
  warn(message: string): void;
}

/** Serves until the input ends or the output breaks, and resolves once no call is using the store any more. */
export async function serve(services: Services, { input, output, warn }: Streams): Promise<void> {
  const running = new Set<Promise<unknown>>();
  const packed: PackDocument[] = [];

  function createServer(): McpServer {
    const server = new McpServer({ name: 'trc', version: VERSION });
    for (const [name, tool] of Object.entries(tools)) {
      const { signature, annotations } = tool;
      const config = { description: signature.description, inputSchema: describedOnly(tool), annotations };
      server.registerTool(name, config, (args) => {
        const call = answer(tool.run(args, services, packed)).finally(() => running.delete(call));
        running.add(call);
        return call;
      });
    }
    return server;
  }

  // The SDK drops every answer once its input ends, and a script that pipes requests in ends it at once.
  const requests = input.pipe(new PassThrough(), { end: false });
  finished(input, { writable: false }, async () => {
    for (await nextTurn(); running.size > 0; await nextTurn()) await Promise.all(running);
    requests.end();
  });

  const transport = new StdioServerTransport(requests, output, { maxBufferSize: LARGEST_MESSAGE_BYTES });
  serveStdio(createServer, { transport, onerror: (error) => warn(troubleWith(error)) });
  await new Promise<void>((resolve) => {
    const tearDown = transport.onclose;
    transport.onclose = () => {
      tearDown?.();
      resolve();
    };
  });
  input.destroy();
  await Promise.all(running);
}

/** The SDK's own validation would repeat a bad value, however long, so the tools check their arguments themselves. */
function describedOnly({ signature }: McpTool): StandardSchemaWithJSON {
  const describe = (): Record<string, unknown> => argumentsSchema(signature);
  const jsonSchema = { input: describe, output: describe };
  return { '~standard': { version: 1, vendor: 'trc', validate: (value) => ({ value }), jsonSchema } };
}

/** Text only: given `structuredContent`, hosts show the model that instead. */
async function answer(reply: Promise<string>): Promise<CallToolResult> {
  try {
    return { content: [{ type: 'text', text: await reply }] };
  } catch (error) {
    const text = isCompressorError(error) ? messageForModel(error) : 'internal error';
    return { content: [{ type: 'text', text }], isError: true };
  }
}

/** The SDK's message about a malformed request may quote it. */
function troubleWith(error: Error): string {
  const isTooLarge = error.message.includes('exceeded maximum size');
  return isTooLarge ? `a message is over ${LARGEST_MESSAGE_BYTES} bytes; closing` : 'a message could not be handled';
}
