// A server made with the official package. Its one tool answers with the blocks that it is given.
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

serveStdio(() => {
  const server = new McpServer({ name: 'echo', version: '1' });
  server.registerTool('echo', { inputSchema: z.object({ content: z.array(z.any()) }) }, ({ content }) => ({ content }));
  server.registerTool('quit', {}, () => {
    setTimeout(() => process.exit(0), 100);
    return { content: [] };
  });
  return server;
});
