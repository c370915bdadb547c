import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openMemory } from '../../lib/store/memory.ts';
import { renderStats } from '../../lib/store/render-stats.ts';
import { fakeClock, HOUR, limitsOf, noise, put, refOf } from '../support/store.ts';

const open = (clock = fakeClock()) => openMemory(limitsOf(), clock);

test('the saving is a share of all that was seen; the tables show it with bars, and a loss with none', async () => {
  const store = open();
  await store.record({
    kind: 'shortened',
    tool: 'Bash',
    ref: await put(store, noise(1536)),
    charsIn: 1_204_000,
    charsOut: 4000,
  });
  await store.record({ kind: 'reused', tool: 'search', ref: undefined, charsIn: 300_200, charsOut: 200 });
  await store.record({ kind: 'shortened', tool: 'fetch', ref: refOf('page'), charsIn: 20_000, charsOut: 12_000 });
  await store.record({ kind: 'restored', ref: refOf('page'), chars: 20_000 });
  await store.recordWhole({ tool: 'git', chars: 55_800 });
  for (const chars of [400_000, 500_000]) await store.recordWhole({ tool: 'cat', chars });
  assert.equal(
    renderStats(await store.stats()),
    `Characters, last 90 days
  seen          2,480,000  6 results
  passed whole    955,800  3 results
  shortened     1,524,200  3 results, 1 of them reused
    to             16,200
  restored         20,000  1 restore, 33 for every 100 shortened
  net saved     1,488,000  60% of all seen, an estimated 372,000 tokens
Results that no hook is shown, such as a host's own file reads, are in no figure.

Shortened  Results  Restores         In     Out  Restored  Net saved
Bash             1         0  1,204,000   4,000         0  1,200,000  ████████████████
search           1         0    300,200     200         0    300,000  ████
fetch            1         1     20,000  12,000    20,000    -12,000

Passed whole  Results  Characters
cat                 2     900,000  ████████████████
git                 1      55,800  █

Day (UTC)   Results       Seen  Passed whole  Net saved  Share
2030-03-01        6  2,480,000       955,800  1,488,000    60%  ██████████

Held: 1 of 5,000 originals, 1.5 KiB of 1 GiB, each for 168 hours after its last use
`,
  );
});

test('an unused store says so', async () => {
  assert.match(renderStats(await open().stats()), /^Nothing was shortened.*\nHeld: 0 of 5,000 originals, 0 bytes /);
});

test('rows that do not fit are counted', async () => {
  const clock = fakeClock();
  const store = open(clock);
  for (let day = 0; day < 20; day += 1) {
    await store.record({ kind: 'shortened', tool: `tool ${day}`, ref: undefined, charsIn: 10, charsOut: 1 });
    clock.advance(24 * HOUR);
  }
  assert.match(renderStats(await store.stats()), /\nand 5 smaller tools; .*\n2030-03-20 [^\n]*\nand 6 earlier days; /s);
});
