import assert from 'node:assert/strict';
import { test } from 'node:test';
import { LimitReached } from '../../../lib/engine/contract.ts';
import { reduceText } from '../../../lib/engine/reduce.ts';
import { textOf, times, word } from '../../support/shorten.ts';

const causes = times(600, (at) => [`Caused by: java.io.IOException: ${word(at)}`, `\tat a.B.c(B.java:${at})`]);
const INPUTS = {
  log: textOf('Exception in thread "main" java.lang.RuntimeException: top', causes),
  listing: textOf(times(1200, (at) => `src/${word(at % 90)}.ts:${at}:const ${word(at)} = 1;`)),
  json: JSON.stringify(times(1200, (id) => ({ id, name: word(id) }))),
};

for (const [family, text] of Object.entries(INPUTS)) {
  test(`a time limit that runs out while choosing stops it: ${family}`, () => {
    let checksLeft = Number.POSITIVE_INFINITY;
    const checkTime = () => {
      if (checksLeft-- <= 0) throw new LimitReached('timeoutMs');
    };
    const reduction = reduceText(text, { largestBudget: 15_000, checkTime });
    assert.equal(reduction.family, family);
    checksLeft = 1;
    assert.throws(() => reduction.fit({ budget: 15_000, header: () => '' }), LimitReached);
  });
}
