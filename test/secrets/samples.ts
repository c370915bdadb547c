// Made-up credentials, put together at run time so that no scanner takes this file for a leak.
import { createHash } from 'node:crypto';
import { PREFILTER_BYTES } from '../../lib/secrets/finder.ts';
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

export const keyLines = (kind = 'RSA ') => [
  ['-----BEGIN ', kind, 'PRIVATE', ' KEY-----'].join(''),
  noise(64, 'first'),
  `${noise(30)}/+${noise(32)}`,
  `${noise(10)}==`,
  ['-----END ', kind, 'PRIVATE', ' KEY-----'].join(''),
];

const pem = (kind) => Buffer.from(keyLines(kind).join('\n')).toString('base64');

export const TOKENS = {
  age: ['AGE', 'SECRET', 'KEY', `1${noise(58).toUpperCase()}`].join('-'),
  alibaba: ['LT', 'AI', noise(20)].join(''),
  anthropic: ['sk', 'ant', 'api03', noise(40), noise(50)].join('-'),
  artifactory: ['AK', 'Cp', noise(69)].join(''),
  atlassian: ['ATA', 'TT3', noise(177), '=', noise(8)].join(''),
  aws: ['AK', 'IA', noise(16).toUpperCase()].join(''),
  awsBedrock: ['AB', 'SK', noise(60), '+/', noise(64), '=='].join(''),
  brevo: ['xkeysib', hex(64), noise(16)].join('-'),
  databricks: ['da', 'pi', hex(32), '-2'].join(''),
  digitalOcean: ['dop', 'v1', hex(64)].join('_'),
  dockerConfig: Buffer.from(JSON.stringify({ auths: { 'example.com': { auth: noise(40) } } })).toString('base64'),
  dockerHub: ['dckr', 'pat', noise(27)].join('_'),
  doppler: ['dp', 'pt', noise(43)].join('.'),
  dynatrace: ['dt0c01', noise(24), noise(64)].join('.'),
  encodedEcKey: pem('EC '),
  encodedKey: pem(''),
  encodedOpenSshKey: pem('OPENSSH '),
  encodedRsaKey: pem('RSA '),
  entra: [`${noise(3)}8Q`, noise(34)].join('~'),
  figma: ['figd', noise(40)].join('_'),
  flyIo: ['fm2', noise(120)].join('_'),
  github: ['ghp', noise(36)].join('_'),
  githubFineGrained: ['github', 'pat', noise(22), noise(59)].join('_'),
  gitlab: ['glpat', noise(20)].join('-'),
  gitlabJob: ['glcbt', `64_${noise(20)}`].join('-'),
  google: ['AI', 'za', noise(35)].join(''),
  googleOAuth: ['ya29', noise(90)].join('.'),
  grafana: ['glsa', noise(32), hex(8)].join('_'),
  groq: ['gsk', noise(52)].join('_'),
  heroku: ['HRKU', `AA${noise(58)}`].join('-'),
  huggingFace: ['hf', noise(34)].join('_'),
  jwt: [segment({ alg: 'HS256' }), segment({ sub: 'a-user' }), noise(43)].join('.'),
  linear: ['lin', 'api', noise(40)].join('_'),
  newRelic: ['NRAK', noise(27).toUpperCase()].join('-'),
  notion: ['ntn', `12345678901${noise(35)}`].join('_'),
  npm: ['npm', noise(36)].join('_'),
  onePassword: ['ops', `eyJ${noise(260)}`].join('_'),
  openAi: ['sk', noise(48)].join('-'),
  openShift: ['sha256', noise(43)].join('~'),
  perplexity: ['pplx', noise(48)].join('-'),
  planetScale: ['pscale', 'pw', noise(43)].join('_'),
  postman: ['PMAK', hex(24), hex(34)].join('-'),
  pulumi: ['pul', hex(40)].join('-'),
  pypi: ['pypi', `Ag${noise(70)}`].join('-'),
  rubyGems: ['rubygems', hex(48)].join('_'),
  sendGrid: ['SG', noise(22), noise(43)].join('.'),
  sentry: ['sntryu', hex(64)].join('_'),
  shopify: ['shpat', hex(32)].join('_'),
  slack: ['xoxb', '1234567890', '9876543210', noise(24)].join('-'),
  slackWebhook: ['services', 'T0123ABCD', 'B0123ABCD', noise(24)].join('/'),
  sonar: ['sqp', hex(40)].join('_'),
  square: ['sq0atp', noise(22)].join('-'),
  stripe: ['sk', 'live', noise(24)].join('_'),
  terraform: ['atlasv1', noise(67)].join('.'),
  vault: ['hvs', noise(40)].join('.'),
  vercel: ['vcp', noise(56)].join('_'),
};

/** A screen that has seen enough harmless text to use its prefilter. */
export function farIntoStream() {
  const screen = createScreen(true);
  screen.push(Buffer.alloc(PREFILTER_BYTES + 16, 'nothing at all.\n'));
  return screen;
}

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
    sourceChars: blocks.reduce((sum, block) => sum + block.source.length, 0),
    masks: screen.masks,
  };
}
