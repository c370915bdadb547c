import { anyOf, COLOUR, type RuleGroup, type Secret } from './rule.ts';
import { isWords } from './values.ts';

/**
 * Tokens that name their issuer: the prefixes, and the pattern of what follows. Three named groups have a meaning:
 * - `random` must not be made of words.
 * - `rest` is matched in a lookahead, so that a token inside it is still found if this one is rejected.
 * - `lookalike` matches only to be skipped, because failing on the same text again and again takes quadratic time.
 */
const TOKENS: Readonly<Record<string, readonly [prefixes: string, body: RegExp]>> = {
  age: ['AGE-SECRET-KEY-1', /[A-Z\d]{50,}/],
  anthropicAndOpenAi: ['sk-', /(?<random>[\w-]{20,})/],
  aws: ['AKIA ASIA', /[A-Z\d]{16}(?![A-Za-z\d])/],
  digitalOcean: ['dop_v1_ doo_v1_ dor_v1_', /[a-f\d]{64}/],
  dockerHub: ['dckr_pat_ dckr_oat_', /[\w-]{24,}/],
  github: ['ghp_ gho_ ghu_ ghs_ ghr_', /[A-Za-z\d]{20}(?:\.?[\w-])*/],
  githubFineGrained: ['github_pat_', /\w{22,}/],
  gitlab: ['glpat- glptt- glrt- gldt-', /[\w-]{20}(?:\.?[\w-])*/],
  google: ['AIza', /[\w-]{30,}/],
  googleClient: ['GOCSPX-', /[\w-]{20,}/],
  googleOAuth: ['ya29.', /(?:c\.)?[\w-]{20,}/],
  groq: ['gsk_', /[A-Za-z\d]{40,}/],
  huggingFace: ['hf_', /[A-Za-z\d]{30,}/],
  jwt: ['eyJ', /[\w-]{8,}(?=(?<rest>\.[\w-]*\.[\w-]*(?:(?:\.[\w-]+){2})?)|(?<lookalike>))/],
  npm: ['npm_', /[A-Za-z\d]{30,}/],
  pypi: ['pypi-Ag', /[\w-]{40,}/],
  sendGrid: ['SG.', /[\w-]{16,32}\.[\w-]{32,}/],
  shopify: ['shpat_ shpca_ shppa_ shpss_', /[a-fA-F\d]{32,}/],
  slack: ['xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp-', /(?=[A-Za-z-]{0,20}\d)[A-Za-z\d-]{10,}/],
  slackWebhook: ['services/T', /[A-Z\d]{8,12}\/B[A-Z\d]{8,12}\/[A-Za-z\d]{24}/],
  stripe: ['sk_live_ sk_test_ rk_live_ rk_test_', /[A-Za-z\d]{16,}/],
  stripeWebhook: ['whsec_', /[A-Za-z\d]{24,}/],
  vault: ['hvs. hvb.', /[\w-]{24,}/],
};

/** A token starts a word, or follows something that only looks like a word: an escape or a colour code. */
const WORD_START = new RegExp(
  String.raw`(?:(?<![A-Za-z\d])|(?<=\\[nrt]|\\u[\da-f]{4}|%[\dA-F]{2}|${COLOUR}))(?<!\\(?=[nr]))`,
  'y',
);

export function issuerRules(): RuleGroup {
  const sources = Object.values(TOKENS).map(([prefixes, body]) => anyOf(prefixes.split(' ')) + body.source);
  return {
    keywords: Object.values(TOKENS).flatMap(([prefixes]) => prefixes.split(' ')),
    search: new RegExp(sources.join('|'), 'g'),
    rules: sources.map((source) => ({ pattern: new RegExp(source, 'g'), locate })),
  };
}

function locate({ input, index, 0: whole, groups = {} }: RegExpExecArray): Secret | undefined {
  if (groups.lookalike !== undefined || (groups.random && isWords(groups.random))) return undefined;
  WORD_START.lastIndex = index;
  if (!WORD_START.test(input)) return undefined;
  // A token may hold dashes, but five in a row are a ruler or the start of a PEM line.
  const [token = ''] = (whole + (groups.rest ?? '')).split('-----', 1);
  return { start: index, end: index + token.length };
}
