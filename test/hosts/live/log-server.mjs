// Somebody else's MCP server, whose one tool returns a file of the working folder.
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const forms = {
  text: (text) => ({ content: [{ type: 'text', text }] }),
  error: (text) => ({ ...forms.text(text), isError: true }),
  resource: (text) => ({
    content: [{ type: 'resource', resource: { uri: 'log://build', mimeType: 'text/plain', text } }],
  }),
  image: (text) => ({
    content: [
      { type: 'image', data: PIXEL, mimeType: 'image/png' },
      { type: 'text', text },
    ],
  }),
};
const inputSchema = { type: 'object', properties: { name: { type: 'string' }, form: { type: 'string' } } };
const answers = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'logs', version: '0' },
  }),
  'tools/list': () => ({
    tools: [{ name: 'fetch', description: 'Fetch a log', inputSchema, annotations: { readOnlyHint: true } }],
  }),
  'tools/call': ({ arguments: { name, form = 'text' } }) => forms[form](readFileSync(name, 'utf8')),
};

for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  const answer = answers[method]
    ? { result: answers[method](params) }
    : { error: { code: -32601, message: 'Unknown' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
}
