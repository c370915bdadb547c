import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { choose } from '../../lib/engine/choose.ts';

function chosen(pieces, room, overrides = {}) {
  const kept = [];
  const left = choose(pieces, room, {
    cost: (piece) => piece.cost,
    worth: (piece) => piece.worth,
    keep: (piece) => {
      kept.push(piece);
      return piece.onKeep?.();
    },
    ...overrides,
  });
  return { kept, left };
}

test('with fixed prices it equals a greedy pass in order of worth, ties by position', () => {
  const piece = fc.record({ cost: fc.nat(30), worth: fc.nat(5) });
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 60 }), fc.nat(300), (pieces, room) => {
      let left = room;
      const expected = pieces
        .toSorted((a, b) => b.worth - a.worth)
        .filter(({ cost, worth }) => {
          const fits = worth > 0 && cost <= left;
          if (fits) left -= cost;
          return fits;
        });
      const actual = chosen(pieces, room);
      assert.deepEqual(
        actual.kept.map((kept) => pieces.indexOf(kept)),
        expected.map((kept) => pieces.indexOf(kept)),
      );
      assert.equal(actual.left, left);
    }),
    { seed: 1 },
  );
});

test('a piece whose worth fell waits its new turn', () => {
  const [twin, other] = [
    { cost: 1, worth: 8 },
    { cost: 1, worth: 5 },
  ];
  const first = { cost: 1, worth: 9, onKeep: () => void Object.assign(twin, { worth: 1 }) };
  assert.deepEqual(chosen([first, twin, other], 2).kept, [first, other]);
});

test('a piece that gains worth from a kept one goes ahead, and is kept once', () => {
  const [context, other] = [
    { cost: 1, worth: 1 },
    { cost: 1, worth: 5 },
  ];
  const first = { cost: 1, worth: 9, onKeep: () => [Object.assign(context, { worth: 7 })] };
  assert.deepEqual(chosen([first, context, other], 9).kept, [first, context, other]);
});

test('a piece that replaces a longer marker gives room back', () => {
  const pieces = [
    { cost: -4, worth: 2 },
    { cost: 4, worth: 1 },
  ];
  assert.deepEqual(chosen(pieces, 0), { kept: pieces, left: 0 });
});
