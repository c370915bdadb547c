import { packDocument } from '../../lib/operations/pack.ts';
import { settle } from '../../lib/options/option.ts';
import { packOptions } from '../../lib/options/pack.ts';

export const stoppedClock = () => 0;
export const packSettings = (given = {}) => settle(packOptions, { budgetChars: 2000, ...given });
export const pack = (document, given = {}) => packDocument(document, packSettings(given), { clock: stoppedClock });

export const documentOf = (...results) => ({ schemaVersion: '1', results });
export const section = (kind, name, text, more = {}) => ({ name, kind, priority: 5, text, ...more });
export const succeeded = (id, ...sections) => ({ id, tool: 'shell', status: 'succeeded', sections });

/** A failed result with the reason and the next action that it should have. */
export const failed = (id, ...sections) => ({
  id,
  tool: 'shell',
  status: 'failed',
  sections: [section('failure', 'why', 'Disk full.'), section('next-action', 'next', 'Free space.'), ...sections],
});

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
export const ruleIds = (report) => report.findings.map(({ ruleId }) => ruleId);

/** A long test log with one failure in the middle. */
export function failingLog(failure = 'AssertionError: expected 41 to equal 42') {
  const passes = (from) => times(400, (index) => `test case_${from + index} ... ok\n`).join('');
  return `running 801 tests\n${passes(0)}FAILED test_total\n${failure}\n${passes(400)}800 passed, 1 failed\n`;
}

/** The lines of a summary that are not inside a fence. */
export function unfencedLines(summary) {
  const lines = [];
  let fence = '';
  for (const line of summary.split('\n').slice(0, -1)) {
    if (fence) fence = line.trim().startsWith(fence) ? '' : fence;
    else if (/^\s*```/.test(line)) fence = line;
    else lines.push(line);
  }
  return lines;
}
