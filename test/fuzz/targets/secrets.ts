// Finding and masking credentials.
import assert from 'node:assert/strict';
import { COOKIES, NEXT_LINES, PAIRS, TABLES } from '../../secrets/layouts.ts';
import { farIntoStream, keyLines, noise, screened, TOKENS } from '../../secrets/samples.ts';
import { parsedOrNothing, partsOf, pick, seedOf } from '../input.ts';

const INPUTS = [
  ...[...PAIRS, ...NEXT_LINES, ...TABLES, ...COOKIES].map((layout) => layout.replace('§', noise(14))),
  `PASSWORD_PROD=two words\n[masked-1] ${TOKENS.npm.replace('_', '\x1b[m\x1b[K_')} [masked-2]\n[masked-3]`,
  ...Object.values(TOKENS).map((token) => `using ${token} now\n`),
  `${keyLines().join('\n')}\n`,
  JSON.stringify({ key: keyLines().join('\n'), password: noise(12), nested: JSON.stringify({ api_key: noise(20) }) }),
  `export DB_PASSWORD='${noise(14)}'\r\ncurl --token ${noise(24)} -H "Authorization: Basic ${noise(28)}"\n`,
  `db://user:${noise(10)}@host/a?secret=${noise(20)}&b=1\n\x1b[1mpassword\x1b[0m: ${noise(16)}\n<password>${noise(9)}</password>`,
  `mysql -uroot -p${noise(9)} a\ndocker login -p '${noise(9)}'\nCREATE USER a PASSWORD '${noise(9)}';\n`,
  JSON.stringify([
    `ldapsearch -w ${noise(9)}`,
    `curl -ua:${noise(9)}`,
    `IDENTIFIED BY "${noise(9)}"`,
    'sshpass -p a1b2',
  ]),
  JSON.stringify([`machine a.b login c\n password ${noise(12)}\n`, `https://a/?sig=${noise(30)}`, 'mysql -p"a1b2c"']),
];
/** Where a line that has no end in sight is screened in parts. */
const PART_BYTES = 49_152;

export const seeds = () => INPUTS.map(seedOf);
export const words = [
  'password',
  'secret',
  'name',
  'value',
  'Cookie: ',
  ' | ',
  '[masked-1]',
  'token',
  'Bearer ',
  'mysql -p',
  "password '",
  "''",
  '://',
  '\\"',
  '\\n',
  '\x1b[0m',
  '😀',
  '-----BEGIN ',
  '-----END ',
];

/** No seed has it, so the content cannot hold it in a place where it is no token. */
const LATER_TOKEN = `ghp_${noise(36, 'later')}`;
const late = farIntoStream();
/** Ends whatever a text has opened, and has the lines that wait for a name let go. */
const CLOSING = `\n-----END\n\n${`${'.'.repeat(999)}\n`.repeat(14)}`;
const unnumbered = (text) => text.replace(/masked-\d+/g, 'masked');

export function fuzz(data) {
  const { dials, text: content } = partsOf(data);
  const padding = pick(dials[1], [0, 0, 0, PART_BYTES - dials[2]]);
  const text = ' '.repeat(padding) + content + ' '.repeat(padding);
  const whole = screened(text);
  assert.deepEqual(screened(text, 1 + dials[3] + (padding >> 4)), whole);
  assert.equal(whole.text.split('\n').length, text.split('\n').length);
  assert.equal(whole.sourceChars, text.length);
  const closed = text + CLOSING;
  const prefiltered = late.push(Buffer.from(closed)).map((block) => block.text);
  assert.equal(unnumbered(prefiltered.join('')), unnumbered(screened(closed).text), 'the prefilter made a difference');
  assert.equal(screened(whole.text).text, whole.text, 'a second screening changed it');
  if (whole.masks === 0) assert.equal(whole.text, text);
  if (parsedOrNothing(text)) assert.ok(parsedOrNothing(whole.text), 'a mask broke the JSON around it');
  assert.ok(!screened(`${content}\n ${LATER_TOKEN}\n`).text.includes(LATER_TOKEN), 'a token was hidden');
}
