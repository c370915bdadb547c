import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { RULES } from '../../lib/reduce/signals/rules/index.ts';
import { traitsOf } from '../../lib/reduce/signals/traits.ts';

for (const rule of RULES) {
  test(`${rule.id}: its fixture is detected, and each line has the role in the margin`, () => {
    const fixture = readFileSync(new URL(`../fixtures/rules/${rule.id}.txt`, import.meta.url), 'utf8');
    const rows = fixture
      .trimEnd()
      .split('\n')
      .map((row) => /^(\S*) *\| (.*)$/.exec(row).slice(1));
    assert.match(rows.map(([, line]) => line).join('\n'), rule.detect);
    assert.deepEqual(
      rows.map(([, line]) => [traitsOf(line, 0, [rule]).role ?? '', line]),
      rows,
    );
    assert.deepEqual(new Set(rule.lines.map(({ role }) => role)), new Set(rows.map(([role]) => role).filter(Boolean)));
  });
}
