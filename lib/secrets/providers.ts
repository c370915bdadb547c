import { isWords } from './judge.ts';
import { COLOUR, type Rule, type Secret } from './rule.ts';

/**
 * Tokens that say what they are, by issuer: the cues, then the shape. A `doubtful` part must not be words. A `lookalike`
 * is matched only to be passed over, as failing on it again and again would take quadratic time. The `rest` of a token
 * is only looked ahead to, so that a token within it is still found if this one is turned down.
 */
const TOKENS: Readonly<Record<string, readonly [cues: string, shape: RegExp]>> = {
  aws: ['akia asia', /A[KS]IA[A-Z\d]{16}(?![A-Za-z\d])/],
  age: ['ey-1', /AGE-SECRET-KEY-1[A-Z\d]{50,}/],
  anthropicAndOpenAi: ['sk-', /sk-(?<doubtful>[\w-]{20,})/],
  digitalOcean: ['_v1_', /do[por]_v1_[a-f\d]{64}/],
  dockerHub: ['dckr', /dckr_[po]at_[\w-]{24,}/],
  github: ['ghp_ gho_ ghu_ ghs_ ghr_ b_pa', /gh[pousr]_[A-Za-z\d]{20}(?:\.?[\w-])*|github_pat_\w{22,}/],
  gitlab: ['glpa glpt glrt gldt', /gl(?:pat|ptt|rt|dt)-[\w-]{20}(?:\.?[\w-])*/],
  google: ['aiza ya29 gocs', /AIza[\w-]{30,}|ya29\.(?:c\.)?[\w-]{20,}|GOCSPX-[\w-]{20,}/],
  groq: ['gsk_', /gsk_[A-Za-z\d]{40,}/],
  huggingFace: ['hf_', /hf_[A-Za-z\d]{30,}/],
  jwt: ['eyj', /eyJ[\w-]{8,}(?=(?<rest>\.[\w-]*\.[\w-]*(?:(?:\.[\w-]+){2})?)|(?<lookalike>))/],
  npm: ['npm_', /npm_[A-Za-z\d]{30,}/],
  pypi: ['i-ag', /pypi-Ag[\w-]{40,}/],
  sendGrid: ['sg.', /SG\.[\w-]{16,32}\.[\w-]{32,}/],
  shopify: ['shpa shpc shpp shps', /shp(?:at|ca|pa|ss)_[a-fA-F\d]{32,}/],
  slack: ['xox xapp', /(?:xox[abeprs]|xapp)-(?=[A-Za-z-]{0,20}\d)[A-Za-z\d-]{10,}/],
  stripe: ['k_li k_te whse', /[sr]k_(?:live|test)_[A-Za-z\d]{16,}|whsec_[A-Za-z\d]{24,}/],
  vault: ['hvs. hvb.', /hv[sb]\.[\w-]{24,}/],
};

/** A token starts a word, or follows something that only looks like a word: an escape or a colour code. */
const WORD_START = new RegExp(
  String.raw`(?:(?<![A-Za-z\d])|(?<=\\[nrt]|\\u[\da-f]{4}|%[\dA-F]{2}|${COLOUR}))(?<!\\(?=[nr]))`,
  'y',
);

export function providerRules(): Rule[] {
  return Object.values(TOKENS).map(([cues, shape]) => ({
    cues: cues.split(' '),
    pattern: new RegExp(shape, 'g'),
    locate,
  }));
}

function locate({ input, index, 0: whole, groups = {} }: RegExpExecArray): Secret | undefined {
  if (groups.lookalike !== undefined || (groups.doubtful && isWords(groups.doubtful))) return undefined;
  WORD_START.lastIndex = index;
  if (!WORD_START.test(input)) return undefined;
  // A token may hold dashes, but a row of them is a rule or the armour of a key.
  const [token = ''] = (whole + (groups.rest ?? '')).split('-----', 1);
  return { start: index, end: index + token.length };
}
