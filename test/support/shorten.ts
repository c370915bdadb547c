import assert from 'node:assert/strict';
import { patternsOf } from '../../lib/base/pattern.ts';
import { compressText } from '../../lib/operations/compress.ts';
import { reportOf } from '../../lib/operations/outcome.ts';
import { compressOptions } from '../../lib/options/compress.ts';
import { settle } from '../../lib/options/option.ts';

export const requestFor = (options = {}) => ({ settings: settle(compressOptions, options), clock: () => 0 });

/** The report of `compress --json --no-store`, without a process. */
export const shorten = (text, options = {}) => reportOf(compressText(text, requestFor(options), patternsOf(options)));

export const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
export const textOf = (...parts) => `${parts.flat(9).join('\n')}\n`;

const SYLLABLES = ['ka', 'lo', 'mi', 'ren', 'tu', 'vas', 'po', 'dir', 'ne', 'shu', 'ga', 'bel'];
/** A made-up word for each number. It has no digit, so lines that hold different ones are not of one template. */
export const word = (n) => [n, Math.floor(n / 12), Math.floor(n / 144)].map((part) => SYLLABLES[part % 12]).join('');

export const passes = (count, from = 0) =>
  times(count, (at) => `tests/test_${word(at % 9)}.py::test_${word(from + at)} PASSED`);
export const chatter = (count, from = 0) =>
  times(count, (at) => `step ${from + at}: copied ${((from + at) * 37) % 991} records`);

/**
 * Walks a shortened text beside its original, and fails unless each line is a marker or the original's line of that
 * number, whole or folded, and all lines are accounted for. Returns the numbers of the kept lines.
 */
export function keptLinesOf(shortened, originalLines) {
  const [header, ...rows] = shortened.slice(0, -1).split('\n');
  assert.match(header, /^\[trc: /);
  const kept = [];
  let reached = 0;
  let prefix = '';
  for (const row of rows) {
    const marker = /^\[prefix(?: (.*))?\]$/s.exec(row);
    if (marker) {
      prefix = marker[1] ?? '';
      continue;
    }
    const gap = /^\[lines? (\d+)(?:-(\d+))?(?:: .*)?\]$/.exec(row);
    if (gap) assert.equal(Number(gap[1]), reached + 1, row);
    reached = gap ? Number(gap[2] ?? gap[1]) : reached + 1;
    if (gap) continue;
    const source = originalLines[reached - 1];
    let at = 0;
    for (const [index, part] of row
      .replace(/^\[×\d+[^\]]*\] /, '')
      .replace(/^(?:\[source\] )?/, () => prefix)
      .split(/\[…(\d+) chars\]/)
      .entries()) {
      if (index % 2 === 0) assert.equal(source.slice(at, at + part.length), part, `line ${reached}`);
      at += index % 2 === 0 ? part.length : Number(part);
    }
    assert.equal(at, source.length, `line ${reached} is cut without a marker`);
    kept.push(reached);
  }
  assert.equal(reached, originalLines.length);
  return kept;
}

/** Puts back what `[prefix …]` markers took from the lines below them. */
export function withPrefixes(text) {
  let prefix = '';
  const rows = text.split('\n').flatMap((row) => {
    const marker = /^\[prefix(?: (.*))?\]$/s.exec(row);
    if (marker) prefix = marker[1] ?? '';
    if (marker) return [];
    return /^\[lines? \d/.test(row) ? row : row.replace(/^(?:\[×[^\]]*\] )?/, (count) => count + prefix);
  });
  return rows.join('\n');
}

export function assertHolds(text, ...facts) {
  const whole = withPrefixes(text);
  for (const fact of facts)
    assert.ok(whole.includes(fact) || text.includes(fact), `lost ${JSON.stringify(fact)} in:\n${text}`);
}

export function assertLacks(text, ...parts) {
  for (const part of parts) assert.ok(!withPrefixes(text).includes(part), `kept ${JSON.stringify(part)} in:\n${text}`);
}

/** A pytest run in which the tests of these numbers fail. Each `edit` moves its times, addresses and line numbers. */
export function testRun(failed, edit = 0) {
  const report = (at) => [
    `____________________ test_${word(at)} ____________________`,
    '',
    `>       assert total(cart) == ${at}`,
    `E       AssertionError: <Cart at 0x7f62${1000 + edit}a210> holds no ${word(at + 60)}`,
    '',
    `tests/test_cart.py:${12 + 9 * at + edit}: AssertionError`,
  ];
  return textOf(
    passes(300, 100),
    failed.length > 0 ? ['==================== FAILURES ====================', failed.map(report)] : [],
    `========== ${failed.length > 0 ? `${failed.length} failed, ` : ''}300 passed in ${2 + edit}.14s ==========`,
  );
}
