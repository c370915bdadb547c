import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { GRADE } from '../../lib/engine/signals/grade.ts';
import { hitsOf } from '../../lib/engine/signals/prefilter.ts';
import { RUNNERS } from '../../lib/engine/signals/rules/runners.ts';
import { TOOLS } from '../../lib/engine/signals/rules/tools.ts';
import { traitsOf } from '../../lib/engine/signals/traits.ts';
import * as forms from '../../lib/engine/signals/vocabulary.ts';

/** A fixture's lines, each after the role in its margin. */
function fixtureOf({ id }) {
  const fixture = readFileSync(new URL(`../fixtures/rules/${id}.txt`, import.meta.url), 'utf8');
  const rows = fixture.trimEnd().split('\n');
  return rows.map((row) => /^(\S*) *\| (.*)$/.exec(row).slice(1));
}

function assertEveryRowHasAnExample({ lines }, rows) {
  for (const { role, match } of lines) {
    assert.ok(
      rows.some(([margin, line]) => margin === role && match.test(line)),
      `no example of ${role} ${match}`,
    );
  }
}

for (const rule of RUNNERS) {
  test(`${rule.id}: its fixture is detected, and each line has the role in the margin`, () => {
    const rows = fixtureOf(rule);
    assert.match(rows.map(([, line]) => line).join('\n'), rule.detect);
    assert.deepEqual(
      rows.map(([, line]) => [traitsOf(line, 0, [rule]).role ?? '', line]),
      rows,
    );
    assertEveryRowHasAnExample(rule, rows);
  });
}

/** How to tell that a role took effect. Any other role is the line's kind. */
const EFFECTS = {
  '': ({ grade }) => grade === 0,
  failure: ({ grade }) => grade === GRADE.label,
  warning: ({ grade }) => grade === GRADE.warning,
  finding: ({ grade }) => grade === GRADE.placed,
  'expected-failure': ({ kind }) => kind === 'pass',
  announcement: ({ kind, grade }) => kind === 'plain' && grade === 0,
  success: (_, line) => forms.CLOSING_SUCCESS.test(line),
  library: (_, line) => forms.LIBRARY_CODE.test(line),
  'follow-on': (_, line) => forms.FOLLOW_ON.test(line),
  stream: (_, line) => forms.STREAM_NAME.test(line),
  prefix: (_, line) => forms.STREAM_PREFIX.exec(line)[0] !== '',
};

for (const rule of TOOLS) {
  test(`${rule.id}: each line of its fixture is judged as the margin says`, () => {
    const rows = fixtureOf(rule);
    for (const [role, line] of rows) {
      const traits = traitsOf(line, hitsOf(line), []);
      assert.ok(EFFECTS[role]?.(traits, line) ?? traits.kind === role, `not ${role}: ${line}`);
    }
    assertEveryRowHasAnExample(rule, rows);
  });
}
