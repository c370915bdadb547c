// Conversations as the plugins send them, made from messages that the real hosts saved.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../support/cli.ts';

export const PAYOUT = 'po_7Hq2Lx90VbT4';

/** A commit, a pending payout and a compaction. */
export const sessionOf = (host) =>
  readFileSync(join(root, `test/fixtures/hosts/${host}-session.jsonl`), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** The first is the payout. Each has about 1,000 characters. */
export const resultOf = (nth) =>
  nth === 0
    ? JSON.stringify({ id: PAYOUT, status: 'pending', note: 'Sent to the bank. '.repeat(55) })
    : Array.from({ length: 30 }, (_, line) => `export const rate${nth}x${line} = ${line};\n`).join('');

const stepsOf = (count, textOf) =>
  Array.from({ length: count }, (_, nth) => ({
    id: `call_${nth}`,
    input: { command: nth === 0 ? './pay create' : `cat part${nth}.js` },
    text: textOf(nth),
    thought: `thought ${nth}`,
  }));

/** So many calls, each made after a block of signed thinking where the format has such. */
export const requests = {
  opencode(count, textOf = resultOf) {
    const [user, { info, parts }] = sessionOf('opencode');
    const [start, tool, finish] = parts;
    const turns = stepsOf(count, textOf).map(({ id, input, text, thought }) => {
      const reasoning = { type: 'reasoning', text: thought, metadata: { anthropic: { signature: 'c2ln' } } };
      const call = { ...tool, callID: id, state: { ...tool.state, input, output: text } };
      return { info, parts: [start, reasoning, call, finish] };
    });
    return { messages: [user, ...turns] };
  },
  pi(count, textOf = resultOf) {
    const [, user, turn, result] = sessionOf('pi').map(({ message }) => message);
    const turns = stepsOf(count, textOf).flatMap(({ id, input, text, thought }) => {
      const thinking = { type: 'thinking', thinking: thought, thinkingSignature: 'c2ln' };
      return [
        { ...turn, api: 'anthropic-messages', content: [thinking, { ...turn.content[0], id, arguments: input }] },
        { ...result, toolCallId: id, content: [{ type: 'text', text }] },
      ];
    });
    return { messages: [user, ...turns], session: 'session-1', activeTools: ['bash', 'mcp__trc__restore'] };
  },
  hermes(count, textOf = resultOf) {
    const turns = stepsOf(count, textOf).flatMap(({ id, input, text }) => [
      { role: 'assistant', tool_calls: [{ id, function: { name: 'terminal', arguments: JSON.stringify(input) } }] },
      { role: 'tool', tool_call_id: id, content: text },
    ]);
    return { request: { messages: [{ role: 'user', content: 'Go.' }, ...turns] }, reach: 'direct' };
  },
};
