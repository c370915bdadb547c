import assert from 'node:assert/strict';
import { test } from 'node:test';
import { chatter, shorten, textOf, times, word } from '../support/shorten.ts';

test('a stated number of first or last lines is kept, the usual number too', () => {
  const log = textOf(chatter(300), 'error: the disk is full', chatter(300, 300));
  for (const lines of [0, 2, 7, 8, 9]) {
    const { kept } = shorten(log, { exitCode: 1, headLines: lines, tailLines: lines });
    const count = (edge) =>
      kept.filter(({ reason }) => reason === edge).reduce((sum, { from, to }) => sum + to - from + 1, 0);
    assert.deepEqual([count('head'), count('tail')], [lines, lines]);
  }
});

test('a stated line width holds for a listing, the usual width too', () => {
  const paragraphs = textOf(times(40, (at) => times(200, (place) => word(at + place)).join(' ')));
  const widest = (options) =>
    Math.max(
      ...shorten(paragraphs, options)
        .text.split('\n')
        .map(({ length }) => length),
    );
  for (const maxLineChars of [299, 300, 301]) assert.ok(widest({ maxLineChars }) <= maxLineChars, `${maxLineChars}`);
  assert.ok(widest({}) > 1000);
});
