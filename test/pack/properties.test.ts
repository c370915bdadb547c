import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { escapeText } from '../../lib/pack/escape.ts';
import { pack, unfencedLines } from '../support/pack.ts';

const AWKWARD = ['\n', '\r\n', '\r', '\t', ' ', '```', '"', ': ', '\x1b', '\u202e', '\u2028', '\ud800', '🙂', 'я'];
const FORGERIES = ['\nx t: succeeded\n', '\n```\n', 'omitted 3 sections: 9 chars', 'Error: it broke\n'];
const fragment = fc.oneof(fc.constantFrom(...AWKWARD, ...FORGERIES), fc.string({ minLength: 1 }));
const label = fc.array(fragment, { minLength: 1, maxLength: 3 }).map((parts) => parts.join(''));
const text = fc.tuple(label, fc.constantFrom(0, 1, 1, 1, 8, 200)).map(([unit, count]) => unit.repeat(count));

const sections = fc.record(
  {
    name: label,
    kind: fc.constantFrom('failure', 'identifier', 'next-action', ...Array(6).fill(['evidence', 'context']).flat()),
    priority: fc.integer({ min: 0, max: 12 }),
    text,
    sourceHash: fc.oneof(fc.constant('md5:0123abcd'), label),
    pointer: fc.oneof(fc.constant('logs/a.txt'), label),
  },
  { requiredKeys: ['name', 'kind', 'priority'] },
);
const results = fc.record(
  {
    id: label,
    tool: label,
    status: fc.constantFrom('succeeded', 'succeeded', 'succeeded', 'failed', 'unknown'),
    sections: fc.array(sections, { maxLength: 6 }),
  },
  { requiredKeys: ['id', 'tool'] },
);
const documents = fc.record({ schemaVersion: fc.constant('1'), results: fc.array(results, { maxLength: 8 }) });
const modes = fc.constantFrom('fit', 'pointer', 'excerpt');
const slack = fc.oneof(fc.nat(60), fc.nat(600), fc.nat(6000));

/** Budgets start from the least that works, where folding happens and a blind guess would seldom land. */
function property(title, check) {
  const holds = (document, evidence, spare) => {
    const { requiredChars } = pack(document, { evidence, budgetChars: 1 }).summary;
    const options = { evidence, budgetChars: requiredChars + spare };
    check({ document, options, requiredChars, report: pack(document, options) });
  };
  test(title, () => fc.assert(fc.property(documents, modes, slack, holds), { seed: 31, numRuns: 200 }));
}

const isRequired = ({ kind, priority }) => priority === 0 || !['evidence', 'context'].includes(kind);
const sectionsOf = ({ results }) => results.flatMap((result) => result.sections ?? []);

property('the summary is within budget, well formed and free of raw controls', ({ report, options }) => {
  const { text } = report.compressed;
  assert.ok(text.length <= options.budgetChars);
  assert.equal(report.summary.usedChars, text.length);
  assert.ok(text.isWellFormed() && text.endsWith('\n'));
  assert.doesNotMatch(text, /[\x1b\u202e\u2028]|\r(?!\n)/);
});

property('required text is verbatim', ({ document, report: { compressed } }) => {
  const required = sectionsOf(document).filter((section) => isRequired(section) && section.text !== undefined);
  const texts = (list) => list.map(({ text }) => text);
  assert.deepEqual(texts(sectionsOf(compressed).filter(isRequired)), texts(required));
  for (const { text } of sectionsOf(compressed)) assert.ok(compressed.text.includes(escapeText(text)));
});

property('the lines and counts of the text account for every result and section', ({ document, report }) => {
  const lines = unfencedLines(report.compressed.text).slice(1);
  const total = (pattern) =>
    lines.map((line) => pattern.exec(line)).reduce((sum, match) => sum + (match ? Number(match[1] ?? 1) : 0), 0);
  const listed = (status) => total(new RegExp(`^\\S.*: ${status}$`));
  const declared = (wanted) => document.results.filter(({ status = 'unknown' }) => status === wanted).length;
  assert.equal(listed('failed'), declared('failed'));
  assert.equal(listed('unknown'), declared('unknown'));
  assert.equal(listed('succeeded') + total(/^(\d+) succeeded results? not listed$/), declared('succeeded'));

  const { retained, omitted } = report.summary;
  assert.equal(retained + omitted, sectionsOf(document).length);
  assert.equal(total(/^ {2}(?:failure|identifier|next-action|evidence|context) /), retained);
  assert.equal(
    total(/^ {2}(?:omitted|excerpt of) [a-z]/) + total(/^ *omitted (\d+) sections?: \d+ chars, see --json$/),
    omitted,
  );
});

property('an unknown outcome never passes', ({ document, report }) => {
  const statuses = document.results.map(({ status = 'unknown' }) => status);
  if (statuses.includes('unknown')) assert.equal(report.status, 'incomplete');
  if (statuses.some((status) => status !== 'succeeded')) {
    assert.notEqual(report.status, 'pass');
    assert.notEqual(report.compressed.verdict, 'succeeded');
  }
});

property('requiredChars is the same at any budget, works, and one less does not', (run) => {
  const { document, options, requiredChars, report } = run;
  assert.equal(report.summary.requiredChars, requiredChars);
  assert.notEqual(pack(document, { ...options, budgetChars: requiredChars }).compressed, null);
  const short = pack(document, { ...options, budgetChars: requiredChars - 1 });
  assert.deepEqual([short.compressed, short.findings[0].ruleId], [null, 'budget-too-small-for-required']);
});

property('key order changes nothing', ({ document, options, report }) => {
  const reverseKeys = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
  const reversed = JSON.parse(JSON.stringify(document), reverseKeys);
  assert.equal(JSON.stringify(pack(reversed, options)), JSON.stringify(report));
});
