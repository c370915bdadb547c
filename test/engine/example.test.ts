import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { shorten } from '../support/shorten.ts';

const page = readFileSync(new URL('../../docs/architecture.md', import.meta.url), 'utf8');

for (const title of ['A log', 'A table', 'A JSON list']) {
  test(`${title}: the worked example gives what the architecture page shows`, () => {
    const section = page.slice(page.indexOf(`### ${title}\n`)).split(/\n##/)[0];
    const [input, output] = [...section.matchAll(/```text\n([^`]*)```/g)].map(([, block]) => block);
    const budgetChars = Number(/budget of (\d+)/.exec(section)[1]);
    assert.equal(
      shorten(input, { exitCode: section.includes('exit code 1') ? 1 : undefined, budgetChars }).text,
      output,
    );
  });
}
