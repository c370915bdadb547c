import assert from 'node:assert/strict';
import { test } from 'node:test';
import { SAMPLES } from './samples.ts';
import { frameOf, reduce } from './support.ts';

for (const [name, { facts, text }] of Object.entries(SAMPLES)) {
  test(`${name}: every fact is kept at 4000, 2000 and 1000`, () => {
    const reduction = reduce(text());
    for (const budget of [4000, 2000, 1000]) {
      const fitted = reduction.fit(frameOf(budget)).text;
      assert.deepEqual(
        facts.filter((fact) => !fitted.includes(fact)),
        [],
        fitted,
      );
    }
  });
}
