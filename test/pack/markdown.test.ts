import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { escapeText } from '../../lib/pack/escape.ts';
import { documentOf, failed, failingLog, pack, section, succeeded, times } from '../support/pack.ts';

const MARKUP = [
  '`',
  '```',
  '~~~',
  '\n',
  '\r\n',
  '\r',
  ' ',
  '\\',
  '<img src=x>',
  '</pre>',
  '[a](b)',
  '**',
  '# ',
  '|',
  '&lt;',
];
const hostile = fc.array(fc.constantFrom(...MARKUP, 'www.example.com', '\n---\n'), { maxLength: 6 });
const marked = hostile.chain((before) => hostile.map((after) => `${before.join('')}THEIRS${after.join('')}`));
const renderer = new MarkdownIt({ html: true, linkify: true });
const tokensOf = (markdown) => renderer.parse(markdown, {}).flatMap((token) => token.children ?? token);

test('the summary is headings and lists, with all that is not ours as code', () => {
  const log = section('evidence', 'log', failingLog(), { pointer: 'runs/a_b_.log' });
  const { text } = pack(documentOf(failed('a', log)), { budgetChars: 600, format: 'markdown' }).compressed;
  assert.match(
    text,
    /^## failed: 1 of 1 results\n### `a` `shell`: failed\n- failure `why`: `Disk full\.`\n.*\n- omitted evidence `log`: \d+ chars, `sha256:\w{16}`, `runs\/a_b_\.log`\n$/,
  );
});

test('no text of a document becomes markup, at any budget', () => {
  const budgets = fc.integer({ min: 150, max: 1500 });
  const property = fc.property(marked, marked, marked, budgets, (label, reason, line, budgetChars) => {
    const sections = [section('failure', label, reason), section('evidence', 'log', failingLog(`Error: ${line}`))];
    const others = times(9, (at) => succeeded(`ok-${at}`, section('context', label, line, { pointer: 'THEIRS<b>' })));
    const document = documentOf({ id: label, tool: label, status: 'failed', sections }, ...others);
    const { compressed } = pack(document, { budgetChars, format: 'markdown', evidence: 'excerpt' });
    if (!compressed) return;
    assert.ok(compressed.text.length <= budgetChars);
    const tokens = tokensOf(compressed.text);
    for (const { type, content } of tokens) {
      assert.match(type, /^(?:code_inline|fence|text|(?:heading|paragraph|bullet_list|list_item)_(?:open|close))$/);
      if (type === 'text') assert.match(content, /^(?!.*THEIRS)[\w :,-]*$/);
    }
    const shown = escapeText(reason);
    const asRead = reason.includes('\n') ? `${shown}\n`.replaceAll('\r\n', '\n') : shown;
    assert.ok(tokens.some(({ content }) => content === asRead));
  });
  fc.assert(property, { seed: 13, numRuns: 60 });
});

test('long runs of backticks stay inside marks that GitHub can count', () => {
  const ticks = (count) => '`'.repeat(count);
  const everyLength = times(90, (at) => ticks(at + 1)).join(' ');
  const texts = [`a ${ticks(85)} *b*`, `${ticks(80)} ${ticks(79)}`, `a\n${ticks(260)}\n# b`];
  for (const text of [...texts, everyLength, `${ticks(600)}\n${'~'.repeat(300)}\n# b`]) {
    const document = documentOf(succeeded('a', section('identifier', 'id', text)));
    const tokens = tokensOf(pack(document, { budgetChars: 9000, format: 'markdown' }).compressed.text);
    const { type, markup, content } = tokens.findLast(({ type }) => type === 'fence' || type === 'code_inline');
    assert.ok(markup.length <= (type === 'fence' ? 255 : 80));
    assert.equal((texts.includes(text) ? content : content.replaceAll('\\u0060', '`')).trimEnd(), text);
  }
});
