import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { createScreen } from '../../lib/secrets/screen.ts';
import { farIntoStream, keyLines, noise, screened, TOKENS } from './samples.ts';

const seeded = { seed: 18, numRuns: 400 };
const fragment = fc.constantFrom(
  ...[
    'password',
    'PASSWORD=',
    'password: ',
    'api_key',
    '--token ',
    'Bearer ',
    'Authorization: Basic ',
    'db://u:',
    '@h',
  ],
  ...['"', "'", '\\', '=', ':', ' ', ',', '}', '\n', '\r\n', '\t', '\x1b[0m', 'é', '🙂', 'hunter2', '12345678', '/'],
  ...['db_pass', 'key', 'API key: ', 'authorization:', '://', '-', '[masked-1]', 'Word'],
  ...['mysql -p', 'docker login -p ', "PASSWORD '", 'password ', 'machine h login u ', '?sig=', 'errors:{'],
  ...[noise(24), TOKENS.npm, TOKENS.npm.slice(1), TOKENS.jwt, TOKENS.aws, ...keyLines()],
);
const texts = fc.array(fragment, { maxLength: 14, size: 'max' }).map((fragments) => fragments.join(''));

test('chunks make no difference, and lines keep their numbers', () => {
  const property = fc.property(texts, fc.integer({ min: 1, max: 40 }), (text, chunkBytes) => {
    const whole = screened(text);
    assert.deepEqual(screened(text, chunkBytes), whole);
    assert.equal(whole.text.split('\n').length, text.split('\n').length);
    assert.equal(whole.sourceChars, text.length);
  });
  fc.assert(property, seeded);
});

test('the prefilter hides no secret, in short lines or long, in any script', () => {
  const screen = farIntoStream();
  const padding = fc
    .tuple(fc.constantFrom('a ', '語 ', 'é\n', '.\n'), fc.nat(12_000))
    .map(([unit, n]) => unit.repeat(n));
  const property = fc.property(fc.array(fc.tuple(padding, texts), { maxLength: 5 }), (parts) => {
    const text = `${parts.flat().join('')}\n-----END\n`;
    const late = screen.push(Buffer.from(text)).map((block) => block.text);
    const unnumbered = (masked) => masked.replace(/masked-\d+/g, 'masked');
    assert.ok(unnumbered(late.join('')) === unnumbered(screened(text).text));
  });
  fc.assert(property, { ...seeded, numRuns: 200 });
});

test('masking twice equals masking once', () => {
  const property = fc.property(texts, (text) => {
    const once = screened(text).text;
    assert.equal(screened(once).text, once);
  });
  fc.assert(property, { ...seeded, examples: [[`password: password://${noise(30)}`]] });
});

test('JSON stays valid and keeps its shape', () => {
  const values = fc.oneof(
    texts,
    fc.nat(),
    fc.array(texts, { maxLength: 3 }),
    texts.map((text) => JSON.stringify({ password: text })),
  );
  const property = fc.property(fc.array(fc.tuple(texts, values), { maxLength: 4 }), fc.nat(1), (members, indent) => {
    const document = members.map(([key, value]) => ({ [key]: value }));
    assert.equal(JSON.parse(screened(JSON.stringify(document, null, indent)).text).length, members.length);
  });
  fc.assert(property, seeded);
});

test('bytes outside a mask stay exact, valid UTF-8 or not', () => {
  const junk = fc.array(fc.constantFrom(0x20, 0x80, 0xa0, 0xbf, 0xc3, 0xe0, 0xe2, 0xed, 0xef, 0xf0, 0xf4, 0xff));
  const property = fc.property(junk, junk, fc.integer({ min: 1, max: 9 }), (before, after, chunkBytes) => {
    const around = (middle) => Buffer.concat([before, middle, after, middle].map((part) => Buffer.from(part)));
    const { bytes, text } = screened(around(` ${TOKENS.github} `), chunkBytes);
    assert.deepEqual(bytes, around(' [masked-1] '));
    assert.equal(text, bytes.toString());
  });
  fc.assert(property, seeded);
});

test('a secret is masked wherever it lies in a huge line', () => {
  const key = keyLines();
  const secrets = [
    [TOKENS.github, '[masked-1]'],
    ['mysql --host db.internal -phunter22', 'mysql --host db.internal -p[masked-1]'],
    [`"DB_PASSWORD": "${noise(9000)}"`, '"DB_PASSWORD": "[masked-1]"'],
    [key.join('\\n'), [key[0], '[masked-1]', '[masked-2]', '[masked-3]', key[4]].join('\\n')],
  ];
  for (const [secret, masked] of secrets) {
    for (const edge of [49_152, 65_536, 98_048]) {
      for (let at = edge - 200; at <= edge + 4; at += 17) {
        const around = (middle) => `${'é'.repeat(at >> 1)} ${middle} ${'語 '.repeat(18_000)}\nnext`;
        const { text, masks } = screened(around(secret), 30_011);
        assert.ok(text === around(masked) && masks === 1, `${secret.slice(0, 9)} at ${at}`);
      }
    }
  }
});

test('equal secrets get one mask and different ones another, numbered as they appear', () => {
  const [first, second] = [`${noise(20)}/${noise(9)}`, noise(30)];
  const text = (a, b, escaped) => `expected token=${a}\nactual token=${b}\n{"token":"${escaped}"}\n`;
  const masked = text('[masked-1]', '[masked-2]', '[masked-1]');
  assert.equal(screened(text(first, second, first.replace('/', '\\/'))).text, masked);
  assert.equal(screened(text(second, first, second)).text, masked);
});

test('more secrets than are remembered still all get different masks', () => {
  const tokens = Array.from({ length: 400 }, (_, at) => `ghp_${noise(3000, at)}\n`);
  const masks = screened([...tokens, tokens[0]].join(''))
    .text.trim()
    .split('\n');
  assert.deepEqual([new Set(masks).size, masks.at(-1)], [400, '[masked-1]']);
});

test('the hash of the secrets changes with any of them, and with nothing else', () => {
  const hashOf = (text) => {
    const screen = createScreen(true);
    screen.push(Buffer.from(`${text}\n`));
    return screen.secretsHash;
  };
  assert.equal(hashOf('nothing'), undefined);
  assert.equal(hashOf(`a ${TOKENS.npm}`), hashOf(`b ${TOKENS.npm}`));
  assert.notEqual(hashOf(`${TOKENS.npm} ${TOKENS.aws}`), hashOf(`${TOKENS.npm} ${TOKENS.github}`));
});

test('little is held back, even of a line with no end', () => {
  const screen = createScreen(true);
  let held = 0;
  for (let round = 0; round < 100; round += 1) {
    held += 10_000;
    for (const block of screen.push(Buffer.alloc(10_000, 'x'))) held -= block.bytes.length;
    assert.ok(held <= 65_536);
  }
});

test('with masking off, the text is only decoded', () => {
  const text = `\ufeff${TOKENS.github}\n${'🙂'.repeat(40_000)}`;
  assert.deepEqual(screened(text, 999, false), {
    bytes: Buffer.from(text),
    text: text.slice(1),
    sourceChars: text.length,
    masks: 0,
  });
});
