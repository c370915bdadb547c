import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { compressOptions } from '../../lib/options/compress.ts';
import { settle } from '../../lib/options/option.ts';
import { replyTo } from '../../lib/proxy/messages.ts';
import { membersOf, withMembers } from '../../lib/proxy/raw-json.ts';
import { Session } from '../../lib/proxy/session.ts';
import { failingLog } from '../support/failing-log.ts';
import { request, response, textBlock, textResponse, toolCall } from './support.ts';

const LOG = failingLog(300);
const newSession = (given = {}, canRestore = true) => new Session(settle(compressOptions, given), canRestore);

function exchange(session, asked, answered) {
  assert.equal(session.fromClient(asked).kind, 'pass');
  return session.fromServer(answered);
}
const list = (session, result) =>
  JSON.parse(exchange(session, request(0, 'tools/list'), response(0, result)).line).result;
const namesIn = ({ tools }) => tools.map(({ name }) => name);

test('a long result is shortened, with what is known of its call', () => {
  const session = newSession();
  exchange(session, request(0, 'initialize', { clientInfo: { name: 'editor' } }), response(0, {}));
  assert.deepEqual(exchange(session, toolCall(1, 'shell', { command: 'npm test' }), textResponse(1, LOG)), {
    kind: 'shorten',
    id: 1,
    call: { tool: 'shell', command: 'npm test', client: 'editor', restoreTool: 'restore_result' },
  });
  assert.equal(session.unanswered, 0);
});

test('without a handshake, the client is named by its request', () => {
  const _meta = { 'io.modelcontextprotocol/clientInfo': { name: 'editor' } };
  assert.equal(exchange(newSession(), toolCall(1, 'x', {}, { _meta }), textResponse(1, LOG)).call.client, 'editor');
});

const content = [textBlock(LOG)];
const COUNTED = {
  'a small result': [toolCall(1, 'x'), textResponse(1, 'ok')],
  'a file read': [toolCall(1, 'read_text_file'), textResponse(1, LOG)],
  'a file read through a shell': [toolCall(1, 'shell', { command: 'cat app.py' }), textResponse(1, LOG)],
  'a skipped tool': [toolCall(1, 'skipped'), textResponse(1, LOG)],
};
for (const [name, [asked, answered]] of Object.entries(COUNTED)) {
  test(`${name} passes, and is counted unless there is no store`, () => {
    const kindWith = (canRestore) => exchange(newSession({ skipTools: ['skipped'] }, canRestore), asked, answered).kind;
    assert.deepEqual([kindWith(true), kindWith(false)], ['count', 'pass']);
  });
}

const LEFT_ALONE = {
  "a script's call": [toolCall(1, 'x', {}, { _meta: { callId: 'exec-17' } }), textResponse(1, LOG)],
  'the answer to another method': [request(1, 'prompts/get', { name: 'x' }), textResponse(1, LOG)],
  'an answer whose id is a string, not a number': [toolCall(1, 'x'), textResponse('1', LOG)],
  "the server's own request with the same id": [
    toolCall(1, 'x'),
    JSON.stringify({ id: 1, method: 'm', result: { content } }),
  ],
  'a protocol error': [toolCall(1, 'x'), JSON.stringify({ id: 1, error: { code: -1, message: LOG } })],
  'an interim result': [toolCall(1, 'x'), response(1, { resultType: 'input_required', content })],
  'a batch': [`[${toolCall(1, 'x')}]`, `[${textResponse(1, LOG)}]`],
  'a line that is not JSON': [toolCall(1, 'x'), textResponse(1, LOG).slice(0, -1)],
  'a result of the wrong shape': [toolCall(1, 'x'), response(1, { content: LOG })],
  'a list of the wrong shape': [request(1, 'tools/list'), response(1, { tools: [null] })],
};
for (const [name, [asked, answered]] of Object.entries(LEFT_ALONE)) {
  test(`${name} passes`, () => {
    assert.deepEqual(exchange(newSession({ skipTools: ['skipped'] }), asked, answered), { kind: 'pass' });
  });
}

test("a request from the server does not use up the client's id", () => {
  const session = newSession();
  exchange(session, toolCall(1, 'x'), request(1, 'sampling/createMessage', {}));
  assert.equal(session.fromClient(response(1, {})).kind, 'pass');
  assert.equal(session.fromServer(textResponse(1, LOG)).kind, 'shorten');
});

test('a cancelled call is forgotten, before or while it is shortened', () => {
  const session = newSession();
  const cancel = (requestId) => request(undefined, 'notifications/cancelled', { requestId });
  session.fromClient(toolCall(1, 'x'));
  assert.equal(exchange(session, cancel(1), textResponse(1, LOG)).kind, 'pass');
  for (const id of [2, 3]) exchange(session, toolCall(id, 'x'), textResponse(id, LOG));
  session.fromClient(cancel(2));
  assert.deepEqual([session.finish(2), session.finish(3)], [false, true]);
});

test("a task's result is judged by the tool that started it", () => {
  const session = newSession();
  const resultOf = (tool) => {
    exchange(session, toolCall(1, tool, {}, { task: {} }), response(1, { task: { taskId: tool } }));
    return exchange(session, request(2, 'tasks/result', { taskId: tool }), textResponse(2, LOG)).kind;
  };
  assert.deepEqual([resultOf('research'), resultOf('read_file')], ['shorten', 'count']);
});

test('a list loses its output schemas and nothing else, and only its last page gets the restore tool', () => {
  const session = newSession();
  const tool = '{"name":"a","inputSchema":{"maximum":9223372036854775807},"outputSchema":{},"x":1.0}';
  const { line } = exchange(session, request(0, 'tools/list'), `{"id":0,"result":{"tools":[${tool}],"nextCursor":""}}`);
  assert.equal(line, `{"id":0,"result":{"tools":[${tool.replace(',"outputSchema":{}', '')}],"nextCursor":""}}`);

  const last = list(session, { tools: [{ name: 'b' }], nextCursor: null, ttlMs: 5 });
  assert.deepEqual([namesIn(last), last.ttlMs], [['b', 'restore_result'], 5]);
  assert.ok(last.tools[1].inputSchema.properties.query && last.tools[1].annotations.readOnlyHint);
});

test("a server's own restore_result keeps its name", () => {
  const session = newSession();
  assert.deepEqual(namesIn(list(session, { tools: [{ name: 'restore_result' }] })), [
    'restore_result',
    'trc_restore_result',
  ]);
  assert.equal(session.fromClient(toolCall(1, 'restore_result')).kind, 'pass');
  assert.equal(session.fromClient(toolCall(2, 'trc_restore_result')).kind, 'restore');
  assert.equal(exchange(session, toolCall(3, 'x'), textResponse(3, LOG)).call.restoreTool, 'trc_restore_result');
});

test('with no store there is no restore tool', () => {
  const session = newSession({}, false);
  assert.deepEqual(list(session, { tools: [] }), { tools: [] });
  assert.equal(session.fromClient(toolCall(1, 'restore_result')).kind, 'pass');
});

test('a result that an app shows passes, and so does everything after a list in a batch', () => {
  const session = newSession();
  const kindFor = (tool) => exchange(session, toolCall(1, tool), textResponse(1, LOG)).kind;
  list(session, { tools: [{ name: 'chart', _meta: { ui: { resourceUri: 'ui://chart' } } }, { name: 'rows' }] });
  assert.deepEqual([kindFor('chart'), kindFor('rows')], ['count', 'shorten']);
  session.fromClient(`[${request(5, 'tools/list')}]`);
  assert.equal(kindFor('rows'), 'count');
});

test("our own reply has the request's id as written, and its protocol generation", () => {
  const page = { text: 'x', isError: false };
  assert.equal(
    replyTo('{"id":9007199254740993,"params":{}}', page),
    '{"jsonrpc":"2.0","id":9007199254740993,"result":{"content":[{"type":"text","text":"x"}]}}',
  );
  const _meta = { 'io.modelcontextprotocol/protocolVersion': '2026-07-28' };
  assert.equal(JSON.parse(replyTo(toolCall(1, 'x', {}, { _meta }), page)).result.resultType, 'complete');
});

test('any object comes apart and together again, however it is spaced', () => {
  const property = fc.property(
    fc.dictionary(fc.string(), fc.jsonValue()),
    fc.constantFrom('', ' ', '\t'),
    (value, space) => {
      const json = ` ${JSON.stringify(value, null, space)}\r\n`;
      assert.deepEqual([...membersOf(json).keys()], Object.keys(value));
      assert.deepEqual(JSON.parse(withMembers(json, {})), JSON.parse(json));
    },
  );
  fc.assert(property, { seed: 14 });
});
