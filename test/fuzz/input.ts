import assert from 'node:assert/strict';
import { isCompressorError } from '../../lib/base/errors.ts';
import { startOf } from '../../lib/base/text.ts';
import { HUGE_LINE_CHARS } from '../../lib/engine/classify/family.ts';
import { markupOf } from '../../lib/engine/classify/shape.ts';
import { findStamp } from '../../lib/engine/input/stamps.ts';
import { asDisplayed, withoutCodes } from '../../lib/engine/input/terminal.ts';
import { compressStream } from '../../lib/operations/compress.ts';
import { reportOf } from '../../lib/operations/outcome.ts';
import { memoryStore } from '../../lib/store/memory.ts';
import { keptLinesOf, requestFor, shorten, times, word } from '../support/shorten.ts';

const DIALS = 4;
const COPIES = 30;
const LONGEST_COPIED = 400;

/** An input is four bytes that choose the options, and then the content. */
export const seedOf = (content) => Buffer.concat([Buffer.from([40, 0, 0, 90]), Buffer.from(content)]);

export function partsOf(data) {
  const dials = times(DIALS, (at) => data[at] ?? 0);
  const bytes = data.subarray(DIALS);
  return { dials, bytes, text: bytes.toString() };
}

export const pick = (dial, choices) => choices[dial % choices.length];

/** `«…»` stands for many copies, with `§` a number and `¶` a word that differ in each, so small inputs fill tables. */
export const expanded = (text) =>
  text.replace(/«([^«»]*)»/g, (_, part) =>
    times(COPIES, (at) => startOf(part, LONGEST_COPIED).replaceAll('§', `${at}`).replaceAll('¶', word(at))).join(''),
  );
export const EXPANSIONS = ['«', '»', '§', '¶'];

export function chunksOf(bytes, size) {
  return times(Math.ceil(bytes.length / size), (at) => bytes.subarray(at * size, (at + 1) * size));
}

export function optionsOf([budget, first, second]) {
  return {
    budgetChars: 1 + Math.floor(budget < 128 ? budget * 8.1 : (budget - 128) ** 1.8),
    exitCode: pick(first, [undefined, 0, 1]),
    maxLineChars: pick(first >> 2, [300, 300, 1, 40]),
    errorLines: pick(first >> 4, [40, 40, 0, 2]),
    headLines: pick(first >> 6, [8, 0]),
    tailLines: pick(first >> 7, [8, 0]),
    keep: pick(second, [[], [], [], ['7']]),
    drop: pick(second >> 2, [[], [], [], ['ka']]),
    secrets: 'keep',
  };
}

/** Shortens a text and checks what holds for every family: the budget, the ref, and one result however it is asked. */
export async function shortenChecked(text, dials, more = {}) {
  const options = { ...optionsOf(dials), ...more };
  const bytes = Buffer.from(text);
  const store = memoryStore();
  const report = reportOf(await compressStream([bytes], requestFor(options), store));
  assert.equal(report.findings.find(({ ruleId }) => ruleId === 'internal-error')?.message, undefined);
  if (report.family === 'protected' || report.status === 'unchanged') {
    assert.equal(report.text, bytes.toString());
    return undefined;
  }
  assert.ok(report.text.length <= options.budgetChars, 'over budget');
  assert.ok(report.text.isWellFormed(), 'half a character');
  // Fields are picked from any input, however short.
  if (!more.fields) assert.equal(shorten(report.text, options).text, report.text);

  const restored = [];
  for await (const chunk of (await store.read(report.ref)).chunks()) restored.push(chunk);
  assert.ok(Buffer.concat(restored).equals(bytes), 'restored other bytes');
  const chunked = await compressStream(chunksOf(bytes, 1 + dials[3] * 3), requestFor(options), store);
  assert.deepEqual(reportOf(chunked), report);
  return report;
}

/** Each line of a log or a listing is shown as it was or lies in a marker's range, and the report lists the same. */
export function assertAccountedFor(report, input, { query } = {}) {
  // A budget of ten characters or so has only an ellipsis for a header, and a budget of one has none.
  if (!report?.kept.length || report.family === 'json' || /^(?:…\n|\n$)/.test(report.text)) return;
  const lines = input.replace(/^\ufeff|\n$/g, '').split('\n');
  const displayed = lines.map(asDisplayed);
  // `keptLinesOf` reads a fold marker in the source as ours, and knows nothing of stamps.
  if (/\[…\d/.test(displayed.join()) || lines.some((line) => findStamp([line], true))) return;
  // Markup, huge lines under a query, and head and tail are cut raw. A marker counts a part with its codes and redraws.
  const isCutRaw =
    markupOf(input) ||
    (query !== undefined && input.length > HUGE_LINE_CHARS * lines.length) ||
    /^.*head and tail only/.test(report.text);
  if (isCutRaw && lines.some((line, at) => line.includes('\x1b') || displayed[at] !== withoutCodes(line))) return;
  // Of binary data nothing but escape codes is removed: NULs and redraws lie inside its markers.
  const isBinary = report.findings.some(({ ruleId }) => ruleId === 'not-text');
  assert.deepEqual(
    keptLinesOf(report.text, isBinary ? lines.map(withoutCodes) : displayed),
    report.kept.flatMap(({ from, to }) => times(to - from + 1, (at) => from + at)),
  );
}

/** The value of `work`, or nothing if it refuses in the way that callers are promised. */
export async function unlessRefused(work) {
  try {
    return await work();
  } catch (error) {
    if (!isCompressorError(error)) throw error;
    assert.doesNotMatch(error.message, /\n/);
    return undefined;
  }
}

export function parsedOrNothing(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const JSON_WORDS = [
  '{}',
  '[]',
  '"a":',
  'null',
  'true',
  'false',
  '-1.5e9',
  '\\n',
  '\\"',
  '\\\\',
  '\\ud83d',
  '😀',
];
