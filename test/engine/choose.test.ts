import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { ByWorth } from '../../lib/engine/select/choose.ts';

const worthOf = ({ worth }) => worth;

/** `onFirst` runs once the first piece has come. */
function orderOf(pieces, onFirst = () => {}) {
  const queue = new ByWorth(pieces, worthOf);
  const order = [];
  for (const piece of queue) {
    if (order.push(pieces.indexOf(piece)) === 1) onFirst(queue);
    piece.worth = 0;
  }
  return order;
}

const piecesOf = (...worths) => worths.map((worth) => ({ worth }));

test('pieces come in order of worth, ties by position, and one of no worth never', () => {
  const property = fc.property(fc.array(fc.nat(5), { maxLength: 60 }), (worths) => {
    const expected = [...worths.keys()].filter((at) => worths[at] > 0).sort((a, b) => worths[b] - worths[a]);
    assert.deepEqual(orderOf(piecesOf(...worths)), expected);
  });
  fc.assert(property, { seed: 1 });
});

test('a piece whose worth fell waits its new turn', () => {
  const pieces = piecesOf(9, 8, 5);
  const lower = () => Object.assign(pieces[1], { worth: 1 });
  assert.deepEqual(orderOf(pieces, lower), [0, 2, 1]);
});

test('a piece that is added again with more worth goes ahead, and comes once', () => {
  const pieces = piecesOf(9, 1, 5);
  const raise = (queue) => queue.add([Object.assign(pieces[1], { worth: 7 })]);
  assert.deepEqual(orderOf(pieces, raise), [0, 1, 2]);
});
