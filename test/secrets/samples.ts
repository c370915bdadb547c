// Made-up credentials, put together at run time so that no scanner takes this file for a leak.
import { createHash } from 'node:crypto';
import { createScreen } from '../../lib/secrets/screen.ts';

/** Random-looking letters and digits, the same at every run. */
export function noise(length, seed = '') {
  const bytes = createHash('shake256', { outputLength: 2 * length })
    .update(`${length}${seed}`)
    .digest('base64');
  return bytes.replace(/[^A-Za-z\d]/g, '').slice(0, length);
}

const hex = (length) => Buffer.from(noise(length)).toString('hex').slice(0, length);
const segment = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');

export const TOKENS = {
  age: ['AGE', 'SECRET', 'KEY', `1${noise(58).toUpperCase()}`].join('-'),
  anthropic: ['sk', 'ant', 'api03', noise(40), noise(50)].join('-'),
  aws: ['AK', 'IA', noise(16).toUpperCase()].join(''),
  digitalOcean: ['dop', 'v1', hex(64)].join('_'),
  dockerHub: ['dckr', 'pat', noise(27)].join('_'),
  github: ['ghp', noise(36)].join('_'),
  githubFineGrained: ['github', 'pat', noise(22), noise(59)].join('_'),
  gitlab: ['glpat', noise(20)].join('-'),
  google: ['AI', 'za', noise(35)].join(''),
  googleOAuth: ['ya29', noise(90)].join('.'),
  groq: ['gsk', noise(52)].join('_'),
  huggingFace: ['hf', noise(34)].join('_'),
  jwt: [segment({ alg: 'HS256' }), segment({ sub: 'a-user' }), noise(43)].join('.'),
  npm: ['npm', noise(36)].join('_'),
  openAi: ['sk', noise(48)].join('-'),
  pypi: ['pypi', `Ag${noise(70)}`].join('-'),
  sendGrid: ['SG', noise(22), noise(43)].join('.'),
  shopify: ['shpat', hex(32)].join('_'),
  slack: ['xoxb', '1234567890', '9876543210', noise(24)].join('-'),
  slackWebhook: ['services', 'T0123ABCD', 'B0123ABCD', noise(24)].join('/'),
  stripe: ['sk', 'live', noise(24)].join('_'),
  vault: ['hvs', noise(40)].join('.'),
};

export const keyLines = (kind = 'RSA ') => [
  ['-----BEGIN ', kind, 'PRIVATE', ' KEY-----'].join(''),
  noise(64, 'first'),
  `${noise(30)}/+${noise(32)}`,
  `${noise(10)}==`,
  ['-----END ', kind, 'PRIVATE', ' KEY-----'].join(''),
];

/** Screens `input` in chunks of the given size. */
export function screened(input, chunkBytes = Number.POSITIVE_INFINITY, masking = true) {
  const source = Buffer.from(input);
  const screen = createScreen(masking);
  const blocks = [];
  for (let at = 0; at < source.length; at += chunkBytes)
    blocks.push(...screen.push(source.subarray(at, at + chunkBytes)));
  blocks.push(...screen.end());
  return {
    bytes: Buffer.concat(blocks.map((block) => block.bytes)),
    text: blocks.map((block) => block.text).join(''),
    sourceChars: blocks.reduce((sum, block) => sum + block.sourceChars, 0),
    masks: screen.masks,
  };
}
