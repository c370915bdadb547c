import assert from 'node:assert/strict';
import { PassThrough, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { serve } from '../../lib/mcp/server.ts';

test('a call that waits for the store when the input ends is still answered', async () => {
  const clientInfo = { name: 'test', version: '1' };
  const messages = [
    { id: 1, method: 'initialize', params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo } },
    { id: 2, method: 'tools/call', params: { name: 'stats' } },
  ];
  const input = Readable.from(messages.map((one) => Buffer.from(`${JSON.stringify({ jsonrpc: '2.0', ...one })}\n`)));
  const output = new PassThrough();
  const services = { store: { stats: () => setTimeout(50) }, renderStats: () => 'late, but here' };
  await serve(services, { input, output, warn: assert.fail });
  assert.match(await text(output.end()), /late, but here/);
});
