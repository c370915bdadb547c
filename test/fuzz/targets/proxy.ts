// The lines of an MCP connection: a client's and a server's by turns.
import assert from 'node:assert/strict';
import { compressStream } from '../../../lib/operations/compress.ts';
import { replyTo } from '../../../lib/proxy/messages.ts';
import { shortenResponse } from '../../../lib/proxy/result.ts';
import { Session } from '../../../lib/proxy/session.ts';
import { memoryStore } from '../../../lib/store/memory.ts';
import { request, response, textBlock, textResponse, toolCall } from '../../proxy/support.ts';
import { requestFor } from '../../support/shorten.ts';
import { EXPANSIONS, expanded, JSON_WORDS, partsOf, seedOf } from '../input.ts';

const LOG = '«step §: copied ¶\n»ERROR: no room\n«step 1§: copied ¶\n»';
const TOOLS = [
  { name: 'a', outputSchema: {} },
  { name: 'restore_result', _meta: { ui: {} } },
];
const RESOURCE = { type: 'resource', resource: { uri: 'file:///a.log', mimeType: 'text/plain', text: LOG } };
const EXCHANGES = [
  [request(0, 'initialize', { clientInfo: { name: 'editor' } }), response(0, {})],
  [request('l', 'tools/list'), response('l', { tools: TOOLS, nextCursor: null })],
  [toolCall(1, 'a', { command: 'npm test' }), textResponse(1, LOG)],
  [
    toolCall(2, 'a'),
    response(2, { content: [{ type: 'image', data: 'QUJD' }, textBlock(LOG), RESOURCE], isError: true }),
  ],
  [toolCall(3, 'a'), response(3, { content: [textBlock('["«¶ § »"]')], structuredContent: { out: LOG } })],
  [
    toolCall(4, 'a'),
    response(4, { task: { taskId: 't' } }),
    request(5, 'tasks/result', { taskId: 't' }),
    textResponse(5, LOG),
  ],
  [
    toolCall(6, 'restore_result', { ref: 'sha256:00' }),
    '',
    '{"method":"notifications/cancelled","params":{"requestId":6}}',
  ],
].map((lines) => `${lines.join('\n')}\n`);

export const seeds = () => [...EXCHANGES, EXCHANGES.join('')].map(seedOf);
export const words = [
  ...EXPANSIONS,
  ...JSON_WORDS,
  ...new Set(EXCHANGES.join().match(/"[\w/]{1,20}":?/g)),
  ' ',
  '\r',
  '"__proto__":',
];

/** Whatever is rewritten, the rest of the message stays. */
function assertSameBut(member, line, rewritten) {
  assert.doesNotMatch(rewritten, /\n/);
  assert.deepEqual({ ...JSON.parse(rewritten), [member]: 0 }, { ...JSON.parse(line), [member]: 0 });
}

export async function fuzz(data) {
  const { dials, text } = partsOf(data);
  const { settings, clock } = requestFor({ budgetChars: 100 + 4 * dials[0] });
  const session = new Session(settings, true);
  const store = memoryStore();
  const compress = (output, asked) => compressStream([Buffer.from(output)], { ...asked, clock }, store);
  for (const [at, line] of expanded(text).split('\n').entries()) {
    const step = at % 2 === 0 ? session.fromClient(line) : session.fromServer(line);
    if (step.kind === 'restore') assert.deepEqual(JSON.parse(replyTo(line, { text: 'a' })).id, JSON.parse(line).id);
    if (step.kind === 'replace') assertSameBut('result', line, step.line);
    const short = step.kind === 'shorten' && (await shortenResponse(line, step.call, { settings, compress }));
    if (!short) continue;
    assertSameBut('result', line, short.line);
    assert.deepEqual(JSON.parse(short.line).result.isError, JSON.parse(line).result.isError);
  }
}
