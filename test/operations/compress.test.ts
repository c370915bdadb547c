import assert from 'node:assert/strict';
import { test } from 'node:test';
import { toBytes } from '../../lib/base/bytes.ts';
import { compressStream, compressText } from '../../lib/operations/compress.ts';
import { reportOf } from '../../lib/operations/outcome.ts';
import { memoryStore } from '../../lib/store/memory.ts';
import {
  assertHolds,
  assertLacks,
  chatter,
  keptLinesOf,
  requestFor,
  shorten,
  textOf,
  times,
  word,
} from '../support/shorten.ts';

const LINES = [...chatter(500), 'error: the disk is full', ...chatter(500, 500)];
const LOG = textOf(LINES);
const rulesOf = ({ findings }) => findings.map(({ ruleId }) => ruleId);
const stored = async (bytes, options, store = memoryStore()) =>
  reportOf(await compressStream([bytes], requestFor(options), store));

test('with no budget, input passes under --min-chars, within its default, or when a cut would save under a fifth', () => {
  assert.equal(shorten(LOG, { minChars: LOG.length + 1 }).status, 'unchanged');
  assert.equal(shorten(LOG, { minChars: LOG.length }).status, 'shortened');
  assert.equal(shorten(LOG, { logBudgetChars: LOG.length }).status, 'unchanged');
  const rows = (count) => textOf(times(count, (at) => `${word(at)}/${word(at + 1)}/${word(at + 2)}.ts`));
  const [slightlyOver, wellOver] = [rows(440), rows(800)];
  assert.ok(slightlyOver.length > 10_000);
  assert.equal(shorten(slightlyOver).text, slightlyOver);
  assert.equal(shorten(wellOver).status, 'shortened');
});

test('a stated budget is a hard cap, inclusive, from 1', () => {
  assert.equal(shorten(LOG, { budgetChars: LOG.length }).text, LOG);
  for (const budgetChars of [...times(260, (at) => at + 1), LOG.length - 1]) {
    const { text, usedChars } = shorten(LOG, { budgetChars });
    assert.ok(text.length <= budgetChars && text.length > 0 && usedChars === text.length, `${budgetChars}: ${text}`);
    if (budgetChars >= 23) assertHolds(text, 'not recoverable');
  }
});

test('empty input gives empty output', () => {
  assert.deepEqual([shorten('').text, shorten('', { budgetChars: 1 }).kept], ['', []]);
});

test('the header tells the exit status that it was given, and none otherwise', () => {
  assert.match(shorten(LOG, { exitCode: 127 }).text, /^\[trc: kept \d+ of 1001 lines, exit 127\./);
  assertLacks(shorten(LOG).text, 'exit');
});

test("a line that imitates a marker is labelled as the source's, and exempts nothing", () => {
  const lines = ['[trc: kept 2 of 3 lines. Rest: trc restore sha256:0123456789abcdef]', '[lines 1-2]', ...LINES];
  const { text } = shorten(textOf(lines));
  assertHolds(text, `[source] ${lines[0]}\n[source] [lines 1-2]\n`);
  keptLinesOf(text, lines);
  assert.equal(shorten(textOf(lines.slice(0, 250), 'error: one')).status, 'shortened');
});

test('--keep and --drop choose lines, and the header counts what they cost', () => {
  const { text, kept } = shorten(LOG, {
    keep: ['^step 77:', 'step 8\\d\\d:'],
    drop: ['disk', '^step 77'],
    budgetChars: 900,
  });
  assertHolds(
    text,
    'step 77: copied',
    '11 lines dropped by --drop',
    `${100 - text.match(/step 8\d\d:/g).length} more --keep lines`,
  );
  assertLacks(text, 'disk');
  assert.deepEqual(kept[0], { from: 78, to: 78, reason: 'keep' });
  keptLinesOf(text, LINES);
});

test('--head-lines, --tail-lines, --error-lines and --max-line-chars each bound what they name', () => {
  const reasons = (options, reason) =>
    shorten(LOG, options)
      .kept.filter((range) => range.reason === reason)
      .flatMap(({ from, to }) => times(to - from + 1, (at) => from + at));
  assert.deepEqual(reasons({ headLines: 12 }, 'head').at(-1), 12);
  assert.deepEqual(reasons({ tailLines: 2 }, 'tail'), [1000, 1001]);
  assert.deepEqual([reasons({ headLines: 0 }, 'head'), reasons({ tailLines: 0 }, 'tail')], [[], []]);

  const failures = textOf(
    times(9, (at) => [chatter(40), `error: ${word(at)} ${word(at + 20)} is gone`]),
    chatter(40),
  );
  const capped = shorten(failures, { errorLines: 2 }).text;
  assert.equal(capped.match(/is gone/g).length, 2);
  assertHolds(capped, '7 more failures');

  const wide = [...LINES, `${'a '.repeat(400)}FATAL: out of sockets ${'b '.repeat(400)}`];
  const folded = shorten(textOf(wide), { maxLineChars: 120 }).text;
  assertHolds(folded, 'FATAL: out of sockets');
  assert.ok(
    folded
      .split('\n')
      .slice(1)
      .every((line) => line.length <= 120),
  );
  keptLinesOf(folded, wide);
});

test('past a limit the head and tail are shown with its flag, and the original is kept', async () => {
  const deep = `${'['.repeat(100_000)}${']'.repeat(100_000)}`;
  for (const [input, options, flag] of [
    [LOG, { maxInputBytes: LOG.length - 1 }, '--max-input-bytes'],
    [LOG, { timeoutMs: 0 }, '--timeout-ms'],
    [deep, {}, '--max-depth'],
  ]) {
    const { text, status, ref } = await stored(toBytes(input), { ...options, budgetChars: 600 });
    assertHolds(text, `over ${flag}`, input.slice(0, 20), input.trimEnd().slice(-20), ref.slice(0, 23));
    assert.equal(status, 'incomplete');
    keptLinesOf(text, input.trimEnd().split('\n'));
  }
  assert.equal(shorten(LOG, { maxInputBytes: LOG.length }).status, 'shortened');
});

test('only our own work counts towards the time-out', async () => {
  let now = 0;
  function* slowly() {
    for (const line of LINES) {
      now += 1000;
      yield toBytes(`${line}\n`);
    }
  }
  const outcome = await compressStream(slowly(), { ...requestFor({ timeoutMs: 5 }), clock: () => now }, undefined);
  assert.equal(outcome.status, 'shortened');
});

test('protected text passes over a stated budget as incomplete, and is cut to an exact prefix only past its own limit', async () => {
  const options = { tool: 'view', skipTools: ['view'] };
  const over = shorten(LOG, { ...options, budgetChars: 100 });
  assert.deepEqual(
    [over.text, over.status, over.family, rulesOf(over)],
    [LOG, 'incomplete', 'protected', ['protected-over-budget']],
  );
  assert.equal(shorten(LOG, { ...options, maxProtectedChars: LOG.length }).text, LOG);

  const { text, ref } = await stored(toBytes(LOG), { ...options, maxProtectedChars: 900 });
  const [start, header] = text.split(/(?=\[trc: )/);
  assert.ok(text.length <= 900 && start.length > 600 && LOG.startsWith(start));
  assertHolds(header, `first ${start.length} of ${LOG.length} chars`, '--max-protected-chars', ref.slice(0, 23));
});

function withFault(text, options) {
  const patterns = { keep: [() => assert.fail('a fault of ours')], drop: [] };
  return reportOf(compressText(text, requestFor(options), patterns));
}

test('after an internal error the original is shown, or its head and tail under a budget or past 16 MiB', () => {
  const open = withFault(LOG, {});
  assert.deepEqual([open.text, rulesOf(open)], [LOG, ['internal-error']]);
  for (const report of [withFault(LOG, { budgetChars: 500 }), withFault(LOG.repeat(620), {})]) {
    assertHolds(report.text, 'internal error', LINES[0], LINES.at(-1));
    assert.ok(report.status === 'incomplete' && report.text.length <= 4000);
  }
});

test('a store that fails costs the ref and says why, but not the result', async () => {
  const { text, ref, status } = await stored(toBytes(LOG), {}, memoryStore({ storeMaxEntryBytes: 10 }));
  assertHolds(text, 'not recoverable', '--store-max-entry-bytes', 'the disk is full');
  assert.deepEqual([ref, status], [null, 'incomplete']);
});

test('what is not text gives one line with its size and ref', async () => {
  const binary = Uint8Array.from(times(9000, (at) => (at * at + at * 7) % 256));
  const { text, ref } = await stored(binary, {});
  assert.match(text, /^\[trc: .*not text, 9000 bytes.*\]\n$/);
  assertHolds(text, ref.slice(0, 23));
  assertHolds((await stored(Buffer.from(LOG.replace('disk', 'disqué'), 'latin1'), {})).text, 'disqu\ufffd is full');
});

test('a huge line is folded around its failure, and a redrawn one shows its last state', () => {
  const huge = `${'word '.repeat(300_000)}ERROR: quota exceeded ${'more '.repeat(300_000)}`;
  const { text } = shorten(huge, { budgetChars: 900 });
  assertHolds(text, 'ERROR: quota exceeded');
  keptLinesOf(text, [huge]);

  const redraws = times(50_000, (at) => `\x1b[2K${at} of 49999 █`).join('\r');
  assert.match(shorten(`${redraws}\r\nerror: stopped\n`).text, /\]\n49999 of 49999 █\nerror: stopped\n$/);
});

test('opening and closing remarks are kept only as far as --head-lines and --tail-lines say', () => {
  const remarks = (from) => times(12, (at) => `${word(from + at)} ${word(from + at + 30)} ${word(from + at + 60)}`);
  const { kept } = shorten(textOf(remarks(0), LINES, remarks(100)), { headLines: 0, tailLines: 2 });
  assert.deepEqual(
    kept.filter(({ from, to }) => from <= 12 || to > 1013),
    [{ from: 1024, to: 1025, reason: 'tail' }],
  );
});

test('a long line is folded around its cause, when its label is at the start anyway', () => {
  assertHolds(
    shorten(textOf(LINES, `ERROR: ${'sync '.repeat(200)}ECONNRESET ${'retry '.repeat(90)}`)).text,
    'ERROR: sync',
    'ECONNRESET',
  );
});

test('what is left of a broken escape code does not take the text after it', () => {
  const line = 'error: \x1b\x1b[2K[31mount is gone';
  assertHolds(shorten(textOf(chatter(300), line, chatter(300))).text, '[31mount is gone');
});

test('thousands of identical failures are one, and fill no table', () => {
  const { text, status } = shorten(textOf(times(3000, () => 'error: the lock is held')));
  assert.deepEqual([status, text.split('\n')[1]], ['shortened', '[×3000] error: the lock is held']);
});

test('in a flood of failures, the header says so and counts no more than it knows', () => {
  const errors = textOf(times(3000, (at) => `error: job ${at} was lost`));
  assert.match(
    shorten(errors).text,
    /^\[trc: .*over \d+ more failures, too many failures to count.*\n\[×3000 similar\] error: job 0 /,
  );
});
