import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ContainerEnds, LARGE_CHARS } from '../../../lib/reduce/json/ends.ts';

test('the ends of large containers and of their members are known, in any order of asking', () => {
  const ends = new ContainerEnds();
  const inner = [10, 90];
  const tiny = [201, 203];
  const known = [
    [1, 100],
    [101, 200],
    [204, LARGE_CHARS],
    [0, LARGE_CHARS + 1],
  ];
  for (const [start, end] of [inner, known[0], known[1], tiny, known[2], known[3]]) ends.add(start, end);
  for (const [start, end] of [...known, ...known.toReversed()]) assert.equal(ends.get(start), end);
  for (const start of [inner[0], tiny[0], 150]) assert.equal(ends.get(start), undefined);
});
