// The outcome of a call, in `toResult`, in a cut and in the index. The input is what the call returned.
import assert from 'node:assert/strict';
import { toResult } from '../../../lib/api/to-result.ts';
import { indexOf } from '../../../lib/history/compaction.ts';
import { readConversation } from '../../../lib/history/conversation.ts';
import { digest, isJson } from '../../../lib/history/digest.ts';
import { anthropic } from '../../../lib/history/formats/anthropic.ts';
import { bodyOf } from '../../support/conversations.ts';
import { EXPANSIONS, expanded, JSON_WORDS, partsOf, pick, seedOf, shortenChecked } from '../input.ts';

const REPLIES = [
  '{"id":"po_8Hk2Lq","status":"pending","next_step":"Do not retry","error":{"code":402,"message":"Card declined"}}',
  '{"results":[«{"id":"po_§Zq9x","status":"paid"},»{"id":"po_x7k2q9","status":"unknown"}]}',
  '{"statusCode":200,"body":"{\\"id\\":\\"dep_8Hk2\\",\\"state\\":\\"queued\\"}","stdout":"a\\nb timed out"}',
  'HTTP/2 202\nlocation: https://a.example/jobs/4418207\nretry-after: 30\n\n{"state":"accepted"}',
  '<Envelope><Fault><faultcode>Client</faultcode><faultstring>No such order</faultstring></Fault><Id a="1">x</Id></Envelope>',
  "{'Instances': [{'InstanceId': 'i-0a1b2c3d4e', 'State': {'Name': 'pending'}}], 'at': datetime(2026, 1, 2)}",
  '«Uploading ¶ §\n»[main 4be17c2] Round down\nname: web\nstatus:\n  phase: Pending\nack=Failure&id=7&msg=no\n',
];

export const seeds = () => REPLIES.map(seedOf);
export const words = [
  ...EXPANSIONS,
  ...JSON_WORDS,
  '"id":',
  '"status":',
  'error',
  'pending',
  '[trc]',
  '[in a] ',
  '\\"',
  '\n',
];

export async function fuzz(data) {
  const { dials, text: typed } = partsOf(data);
  const output = expanded(typed).replace(/NaN|Infinity/g, 'null');
  const call = {
    tool: pick(dials[1] >> 2, ['create_payout', 'get_payout']),
    exitCode: pick(dials[1], [undefined, 0, 1]),
  };
  const { status, sections } = toResult({ id: 'a', output, ...call });
  const required = sections.slice(0, -1).map(({ text }) => text);
  assert.ok(required.join('').length <= 600 && required.every((text) => text.trim() && text.isWellFormed()));
  assert.ok(status !== 'succeeded' || call.exitCode === 0, 'text made a success');
  await shortenChecked(output, dials, { tool: call.tool, pin: pick(dials[3], [[], ['id']]) });

  const facts = { ...call, failed: false, skipTools: [], recovery: { reason: 'none' }, route: { kind: 'shell' } };
  const made = digest(output, facts);
  const packed = made.packed(made.names());
  assert.ok(packed.isWellFormed() && (!isJson(output) || isJson(packed)), packed);

  const { messages } = bodyOf([{ name: call.tool, input: {}, text: output }]);
  const settings = { chars: 200 + 8 * dials[0], restoreTool: 'restore', secrets: 'mask', pin: [], skipTools: [] };
  const index = await indexOf(readConversation(messages, anthropic.mapMessage, assert.fail), settings, undefined);
  assert.ok(index.length <= settings.chars);
  for (const line of index.split('\n').filter((one) => /^(?:\{|\[")/.test(one))) JSON.parse(line);
}
