import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compressStream } from '../../lib/operations/compress.ts';
import { compressOptions } from '../../lib/options/compress.ts';
import { settle } from '../../lib/options/option.ts';
import { shortenResponse } from '../../lib/proxy/result.ts';
import { memoryStore } from '../../lib/store/memory.ts';
import { longDiff } from '../hosts/samples.ts';
import { ERROR_LINE, failingLog, refIn } from '../support/failing-log.ts';
import { get } from '../support/store.ts';
import { brokenStore } from '../support/watched-store.ts';
import { response, textBlock } from './support.ts';

const LOG = failingLog(1000);
const RECORDS = Array.from({ length: 600 }, (_, id) => ({ id, name: `order ${id}`, note: `placed on day ${id * 7}` }));
const IMAGE = { type: 'image', data: 'QUJD'.repeat(9000), mimeType: 'image/png' };
const resource = (uri, text) => ({ type: 'resource', resource: { uri, mimeType: 'text/plain', text } });

async function shorten(result, { store = memoryStore(), client = undefined, ...given } = {}) {
  const line = typeof result === 'string' ? result : response(1, result);
  const compress = (text, request) => compressStream([Buffer.from(text)], { ...request, clock: () => 0 }, store);
  const services = { settings: settle(compressOptions, given), compress };
  const short = await shortenResponse(line, { tool: 'fetch', client, restoreTool: 'restore_result' }, services);
  const original = async (text) => (await get(store, refIn(text))).toString();
  return short && { ...short, result: JSON.parse(short.line).result, original };
}

test('the text is shortened, and all else keeps the way it was written', async () => {
  const written = (text) =>
    `{"result":{"content":[{"size":1.50,"type":"x"},{"type":"text","text":${JSON.stringify(text)},"_meta":{"n":1e3}}],` +
    '"isError":true,"_meta":{"n":12345678901234567890},"resultType":"complete"},"id":9007199254740993}';
  const { line, result, original } = await shorten(`${written(LOG)}\r\n`);
  const { text } = result.content[1];
  assert.equal(line, written(text));
  assert.ok(text.length <= 4000 && text.includes(ERROR_LINE) && text.includes('restore_result ref='), text);
  assert.equal(await original(text), LOG);
});

test('many text blocks share one budget, and an image stays', async () => {
  const lines = LOG.split('\n');
  const { result, original } = await shorten({ content: [IMAGE, ...lines.map(textBlock)] }, { budgetChars: 900 });
  assert.deepEqual(result.content.slice(0, -1), [IMAGE]);
  assert.ok(result.content[1].text.length <= 900);
  assert.equal(await original(result.content[1].text), LOG);
});

test('JSON between two remarks stays JSON, and the three fit the budget', async () => {
  const content = ['Here are the orders:', JSON.stringify(RECORDS), 'Ask before changing any. '.repeat(15)].map(
    textBlock,
  );
  const { result } = await shorten({ content }, { budgetChars: 2000 });
  assert.deepEqual([result.content[0], result.content[2]], [content[0], content[2]]);
  assert.ok(refIn(JSON.stringify(JSON.parse(result.content[1].text))));
  assert.ok(result.content.map(({ text }) => text).join('').length <= 2000);
});

test('an embedded resource is shortened in place, unless it is a file or a page', async () => {
  const content = ['log://build', 'file:///app.py', 'ui://chart'].map((uri) => resource(uri, LOG));
  const { result, original } = await shorten({ content });
  const { text } = result.content[0].resource;
  assert.deepEqual(result.content, [resource('log://build', text), ...content.slice(1)]);
  assert.equal(await original(text), LOG);
});

test('structured content that repeats the text goes with it', async () => {
  const pretty = JSON.stringify(RECORDS, null, 2);
  const copies = [
    [LOG, { content: LOG }],
    [pretty, RECORDS],
    [pretty, { result: RECORDS }],
  ];
  for (const [text, structuredContent] of copies) {
    const { result } = await shorten({ content: [textBlock(text)], structuredContent });
    assert.deepEqual(Object.keys(result), ['content']);
  }
});

test('structured content that says something else stays, or gets its own ref', async () => {
  const beside = await shorten({ content: [textBlock(LOG)], structuredContent: { runId: 'r-17' } });
  assert.deepEqual(beside.result.structuredContent, { runId: 'r-17' });

  const structured = `{"total":12345678901234567890,"orders":${JSON.stringify(RECORDS)}}`;
  const line = `{"id":1,"result":{"content":[{"type":"text","text":"600 orders"}],"structuredContent":${structured}}}`;
  for (const budgetChars of [undefined, 70]) {
    const short = await shorten(line, { budgetChars });
    const shown = JSON.stringify(short.result.structuredContent);
    assert.deepEqual(short.result.content, [textBlock('600 orders')]);
    assert.ok(shown.startsWith('{') && shown.length <= (budgetChars ?? 12_000) && !short.line.includes('\n'), shown);
    assert.equal(await short.original(shown), structured);
  }
});

test('a diff, UTF-16, an image and a text within its budget are left as they came', async () => {
  const fitting = JSON.stringify(RECORDS.slice(0, 150));
  assert.equal(await shorten({ content: [textBlock(longDiff)], structuredContent: { content: longDiff } }), undefined);
  assert.equal(await shorten({ content: [textBlock(Buffer.from(LOG, 'utf16le').toString())] }), undefined);
  assert.equal(await shorten({ content: [IMAGE], structuredContent: { content: [IMAGE] } }), undefined);
  assert.equal(await shorten({ content: [textBlock(fitting)], structuredContent: { result: fitting } }), undefined);
});

test('a result that cannot be stored, or takes too long, is not shortened', async () => {
  await assert.rejects(shorten({ content: [textBlock(LOG)] }, { store: brokenStore() }), /not kept/);
  await assert.rejects(shorten({ content: [textBlock(LOG)] }, { timeoutMs: 0 }), /too long/);
});

test('a saving counts against what the client would have sent', async () => {
  const counted = async (client, result) => (await shorten(result, { client })).saving?.outcome.inputChars;
  const huge = { content: [textBlock(failingLog(5000))] };
  assert.equal(await counted('claude-code', { content: [textBlock(LOG)] }), LOG.length);
  assert.ok((await counted('claude-code', huge)) < 3000);
  assert.equal(await counted('codex-mcp-client', huge), 48_000);
  assert.equal(await counted('unknown', huge), 50_000);
  assert.equal(await counted('copilot-cli', huge), 870);
  assert.equal(await counted('gemini-cli-mcp-client', huge), 40_200);
  const wide = { content: [textBlock(`${'語'.repeat(49)}\n`.repeat(400))] };
  assert.equal(await counted('pi', wide), 7129);
  assert.equal(await counted('kilo', { content: [textBlock('ok\n'.repeat(6000))] }), 6379);

  const unread = { content: [textBlock(LOG)], structuredContent: { runId: 'r-17' } };
  assert.equal(await counted('opencode', unread), LOG.length);
  assert.equal(await counted('claude-code', unread), undefined);
  assert.equal(await counted('unknown', unread), undefined);
});
