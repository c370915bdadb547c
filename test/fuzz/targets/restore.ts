// Ranges, searches and JSON pointers. The first line is the selector's value, and the rest is the original.
import assert from 'node:assert/strict';
import { SHELL, storeOf } from '../../restore/one-original.ts';
import { JSON_WORDS, parsedOrNothing, partsOf, pick, seedOf, unlessRefused } from '../input.ts';

const SELECTORS = ['lines', 'bytes', 'pointer', 'find', 'grep'];
/** A pattern that matches everywhere has a page for each character, and each page reads the original again. */
const SEARCH_PAGES = 50;
const TEXT = 'one\r\ntwo 😀\n\nthree é\n'.repeat(9);
const DOCUMENT = '{"a":[1,{"b/c":"x\\"]","~":null}], "\\u00e9": {"": [ true ]}}';
const INPUTS = [
  `2:9\n${TEXT}`,
  `3-\n${TEXT}`,
  `:40\n${TEXT}`,
  `t.o\n${TEXT}`,
  `é\n${TEXT}`,
  `/a/1/b~1c\n${DOCUMENT}`,
  `/é//0\n${DOCUMENT}`,
  `/1/a\n${DOCUMENT}\n${DOCUMENT}\n`,
];

export const seeds = () => INPUTS.map(seedOf);
export const words = [...JSON_WORDS, '~0', '~1', '/0', '/a', ':', '\r\n', '\ufeff', '^', '$', '.*', '\\b'];

function valueAt(document, pointer) {
  const keys = pointer
    .split('/')
    .slice(1)
    .map((token) => token.replaceAll('~1', '/').replaceAll('~0', '~'));
  const isMember = (value, key) => typeof value === 'object' && Object.keys(value ?? {}).includes(key);
  return keys.reduce((value, key) => (isMember(value, key) ? value[key] : undefined), document);
}

/** What the selection must give, where that can be had in a line or two. */
function assertSelects(content, selector, typed, original) {
  const [, from, to] = /^(\d+):(\d+)$/.exec(typed) ?? [];
  if (selector === 'lines' && to)
    assert.equal(
      content,
      original
        .toString()
        .split(/(?<=\n)/)
        .slice(from - 1, to)
        .join(''),
    );
  if (selector === 'bytes' && to) assert.equal(content, original.subarray(Number(from), Number(to)).toString());
  const value = selector === 'pointer' ? valueAt(parsedOrNothing(original.toString()), typed) : undefined;
  if (value !== undefined) assert.deepEqual(JSON.parse(content), value);
}

export async function fuzz(data) {
  const { dials, bytes } = partsOf(data);
  const lineEnd = bytes.indexOf('\n');
  const [typed, original] = [bytes.subarray(0, lineEnd).toString(), bytes.subarray(lineEnd + 1)];
  for (const selector of SELECTORS) {
    const isSearch = selector === 'find' || selector === 'grep';
    const selection = { [selector]: typed, context: isSearch ? dials[1] % 3 : 0 };
    const whole = await unlessRefused(() => storeOf(original).restore(selection));
    if (!whole) continue;
    assertSelects(whole.content, selector, typed, original);

    const chunked = storeOf(original, pick(dials[3], [1, 7, 64]));
    assert.deepEqual(await chunked.restore(selection), whole);
    const maxChars = 100 + dials[0];
    const pages = await chunked.pages({ ...selection, maxChars }, SHELL, isSearch ? SEARCH_PAGES : Infinity);
    for (const { text } of pages) assert.ok(text.length <= maxChars && text.isWellFormed(), text);
    if (!isSearch) assert.equal(pages.map(({ content }) => content).join(''), whole.content);
  }
}
