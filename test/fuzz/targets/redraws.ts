// One line with carriage returns, escape codes and NULs.
import assert from 'node:assert/strict';
import { displayed } from '../../../lib/engine/input/terminal.ts';
import { EXPANSIONS, expanded, partsOf, seedOf } from '../input.ts';

const LINES = [
  '«Receiving objects: §% (§/30), 1.2 MiB\r»Receiving objects: 100% (30/30), done.',
  "cp: cannot stat 'build/app.tar\r': No such file",
  '«test_¶ FAILED [§%]\r»«§,¶,ok\r»',
  '«⠋ resolving §\r\x1b[2K»\x1b[31mERROR: no room\x1b[0m\r       \r[1/9] Linking',
  '  0     0  --:--:-- --:--:--     0«a body of ¶ and ¶ »\r100 44000 0:00:01 --:--:-- 28509\0\0\0\0\0\0\0\0end',
];

export const seeds = () => LINES.map(seedOf);
export const words = [...EXPANSIONS, ...new Set(LINES.join('').match(/[^«»]{1,9}/gu)), '\r', '\x1b[K', '\x1b[1A', '%'];

export function fuzz(data) {
  const { text } = partsOf(data);
  const line = `\r${expanded(text).replaceAll('\n', '\r')}\r`;
  const removed = { redraws: 0, nuls: 0 };
  const shown = displayed(line, removed).split('\r');

  // Each state is shown, in its order, or counted.
  const isText = (state) => state.trim() !== '';
  const states = line
    .split('\r')
    .map((state) => displayed(state, { nuls: 0 }))
    .filter(isText);
  assert.equal(shown.filter(isText).length + removed.redraws, states.length);
  let from = 0;
  for (const state of shown.filter(isText)) {
    from = states.indexOf(state, from) + 1;
    assert.ok(from > 0, `${JSON.stringify(state)} is not in the input`);
  }
  assert.equal(shown.findLast(isText), states.at(-1), 'the last state went');
}
