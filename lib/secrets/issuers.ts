import { isWords } from './harmless.ts';
import { anyOf, COLOUR, once, PAGING_TOKEN, type Rule, type RuleGroup, type Secret } from './rule.ts';

/**
 * Tokens that name their issuer: the prefixes, and the pattern of what follows. Three named groups have a meaning:
 * - `random` must not be made of words.
 * - `rest` is matched in a lookahead, so that a token inside it is still found if this one is rejected.
 * - `lookalike` matches only to be skipped, because failing on the same text again and again takes quadratic time.
 */
const TOKENS: Readonly<Record<string, readonly [prefixes: string, body: RegExp]>> = {
  age: ['AGE-SECRET-KEY-1', /[A-Z\d]{50,}/],
  alibaba: ['LTAI', /[A-Za-z\d]{20}(?![A-Za-z\d])/],
  anthropicAndOpenAi: ['sk-', /(?<random>[\w-]{20,})/],
  artifactory: ['AKCp cmVmd', /[A-Za-z\d]{59,}/],
  atlassian: ['ATATT3', /[\w=-]{100,}/],
  aws: ['AKIA ASIA ABIA', /[A-Z\d]{16}(?![A-Za-z\d])/],
  awsBedrock: ['ABSK bedrock-api-key-', /(?:[A-Za-z\d+/]|\\\/){60,}={0,2}/],
  brevo: ['xkeysib-', /[a-f\d]{64}-[A-Za-z\d]{16}/],
  databricks: ['dapi', /[a-fA-F\d]{32}(?:-\d)?/],
  digitalOcean: ['dop_v1_ doo_v1_ dor_v1_', /[a-f\d]{64}/],
  // The base64 of `{"auths"`, as a Kubernetes secret holds the logins of registries.
  dockerConfig: ['eyJhdXRocyI6', /[A-Za-z\d+/]{40,}={0,2}/],
  dockerHub: ['dckr_pat_ dckr_oat_', /[\w-]{24,}/],
  doppler: ['dp.pt.', /[A-Za-z\d]{40,}/],
  dynatrace: ['dt0c01.', /[A-Za-z\d]{24}\.[A-Za-z\d]{64}/],
  // The base64 of a PEM line with PRIVATE KEY in it, at each of the three alignments.
  encodedPrivateKey: [
    'LS0tLS1CRUdJTi',
    /[A-Za-z\d]{0,28}(?:UFJJVkFURSBLRV|BSSVZBVEUgS0VZ|QUklWQVRFIEtFW)[A-Za-z\d+/]{40,}={0,2}/,
  ],
  figma: ['figd_', /[\w-]{40,}/],
  flyIo: ['fo1_ fm1a_ fm1r_ fm2_', /[\w+/-]{43,}={0,3}/],
  github: ['ghp_ gho_ ghu_ ghs_ ghr_', /[A-Za-z\d]{20}(?:\.?[\w-])*/],
  githubFineGrained: ['github_pat_', /\w{22,}/],
  gitlab: [
    'glpat- glptt- glrt- gldt- glcbt- glft- glffct- glimt- gloas- glsoat- glagent- GR1348941',
    /[\w-]{20}(?:\.?[\w-])*/,
  ],
  google: ['AIza', /[\w-]{30,}/],
  googleClient: ['GOCSPX-', /[\w-]{20,}/],
  googleOAuth: ['ya29.', /(?:c\.)?[\w-]{20,}/],
  grafana: ['glc_ glsa_ eyJrIjoi', /[A-Za-z\d+/]{32,}(?:_[a-fA-F\d]{8}|={0,3})/],
  groq: ['gsk_', /[A-Za-z\d]{40,}/],
  heroku: ['HRKU-', /[\w-]{36,}/],
  huggingFace: ['hf_ api_org_', /[A-Za-z\d]{30,}/],
  jwt: ['eyJ', /[\w-]{8,}(?=(?<rest>\.[\w-]*\.[\w-]*(?:(?:\.[\w-]+){2})?)|(?<lookalike>))/],
  linear: ['lin_api_', /[A-Za-z\d]{40}/],
  newRelic: ['NRAK- NRII-', /[A-Za-z\d-]{27,}/],
  notion: ['ntn_', /\d{11}[A-Za-z\d]{35}/],
  npm: ['npm_', /[A-Za-z\d]{30,}/],
  onePassword: ['ops_eyJ', /[\w+/-]{100,}={0,3}/],
  openShift: ['sha256~', /[\w-]{43}/],
  perplexity: ['pplx-', /[A-Za-z\d]{48}/],
  planetScale: ['pscale_tkn_ pscale_oauth_ pscale_pw_', /(?:\.?[\w=-]){32,}/],
  postman: ['PMAK-', /[a-f\d]{24}-[a-f\d]{34}/],
  pulumi: ['pul-', /[a-f\d]{40}/],
  pypi: ['pypi-Ag', /[\w-]{40,}/],
  rubyGems: ['rubygems_', /[a-f\d]{48}/],
  sendGrid: ['SG.', /[\w-]{16,32}\.[\w-]{32,}/],
  sentry: ['sntrys_ sntryu_', /[\w+/=]{64,}/],
  shopify: ['shpat_ shpca_ shppa_ shpss_', /[A-Za-z\d]{32,}/],
  slack: ['xoxa- xoxb- xoxe- xoxo- xoxp- xoxr- xoxs- xapp-', /(?=[A-Za-z-]{0,20}\d)[A-Za-z\d-]{10,}/],
  slackWebhook: ['services/T', /[A-Z\d]{8,12}\/B[A-Z\d]{8,12}\/[A-Za-z\d]{24}/],
  sonar: ['squ_ sqp_ sqa_', /[a-f\d]{40}/],
  square: ['sq0atp-', /[\w-]{22,}/],
  stripe: ['sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_', /[A-Za-z\d]{16,}/],
  stripeWebhook: ['whsec_', /[A-Za-z\d]{24,}/],
  terraform: ['atlasv1.', /[\w=-]{60,}/],
  vercel: ['vcp_ vci_ vca_ vcr_ vck_', /(?=[a-z]{0,19}[A-Z\d])[A-Za-z\d]{20,}/],
  vault: ['hvs. hvb. hvr.', /[\w-]{24,}/],
};

/** A token starts a word, or follows something that only looks like a word: an escape or a colour code. */
const WORD_START = String.raw`(?:(?<![A-Za-z\d])|(?<=\\[nrt]|\\u[\da-f]{4}|%[\dA-F]{2}|${COLOUR}))(?<!\\(?=[nr]))`;
/** The client secret of Microsoft Entra ID has its mark after three random characters. */
const ENTRA = { marks: ['7Q~', '8Q~'], source: String.raw`[\w~.-]{3}[78]Q~[\w~.-]{30,33}[\w~-]` };
/** As manuals print a token. */
const EXAMPLE = /x{12}|X{12}|EXAMPLE$/;
/** A cursor may be a JWT. */
const AFTER_CURSOR_NAME = new RegExp(String.raw`(?<=(?:${PAGING_TOKEN}|cursor)[\\"':= ]{1,12})eyJ`, 'iy');

export function issuerRules(): RuleGroup {
  const keywords = Object.values(TOKENS)
    .flatMap(([prefixes]) => prefixes.split(' '))
    .concat(ENTRA.marks);
  // Common words end in `sk`, and their hyphens would set off the rules in every record of a list.
  const search = new RegExp(String.raw`${anyOf(keywords)}(?<!(?:ta|di|ma|la)sk-)[\w.+/=~\\-]{8}`, 'g');
  return { keywords, search, rules: once(createRules) };
}

function createRules(): Rule[] {
  const sources = Object.values(TOKENS).map(([prefixes, body]) => anyOf(prefixes.split(' ')) + body.source);
  sources.push(ENTRA.source);
  // A match that is rejected may hold another token, so a shape with a named group is looked for on its own.
  const mayBeRejected = (source: string): boolean => /\(\?<[a-z]/.test(source);
  const shapes = [...sources.filter(mayBeRejected), sources.filter((source) => !mayBeRejected(source)).join('|')];
  return shapes.map((shape) => ({ pattern: new RegExp(`${WORD_START}(?:${shape})`, 'g'), locate }));
}

function locate({ input, index, 0: whole, groups = {} }: RegExpExecArray): Secret | undefined {
  if (groups.lookalike !== undefined || (groups.random && isWords(groups.random))) return undefined;
  AFTER_CURSOR_NAME.lastIndex = index;
  if (groups.rest && AFTER_CURSOR_NAME.test(input)) return undefined;
  // A token may hold dashes, but five in a row are a ruler or the start of a PEM line.
  const [token = ''] = (whole + (groups.rest ?? '')).split('-----', 1);
  return EXAMPLE.test(token)
    ? undefined
    : { start: index, end: index + token.length, isHandle: groups.rest ? undefined : false };
}
