import { isWords } from './judge.ts';
import { COLOUR, type RuleGroup, type Secret } from './rule.ts';

/**
 * Tokens that say what they are, by issuer. A `doubtful` part must not be words. A `lookalike`
 * is matched only to be passed over, as failing on it again and again would take quadratic time. The `rest` of a token
 * is only looked ahead to, so that a token within it is still found if this one is turned down.
 */
const TOKENS: Readonly<Record<string, RegExp>> = {
  aws: /A[KS]IA[A-Z\d]{16}(?![A-Za-z\d])/,
  age: /AGE-SECRET-KEY-1[A-Z\d]{50,}/,
  anthropicAndOpenAi: /sk-(?<doubtful>[\w-]{20,})/,
  digitalOcean: /do[por]_v1_[a-f\d]{64}/,
  dockerHub: /dckr_[po]at_[\w-]{24,}/,
  github: /gh[pousr]_[A-Za-z\d]{20}(?:\.?[\w-])*|github_pat_\w{22,}/,
  gitlab: /gl(?:pat|ptt|rt|dt)-[\w-]{20}(?:\.?[\w-])*/,
  google: /AIza[\w-]{30,}|ya29\.(?:c\.)?[\w-]{20,}|GOCSPX-[\w-]{20,}/,
  groq: /gsk_[A-Za-z\d]{40,}/,
  huggingFace: /hf_[A-Za-z\d]{30,}/,
  jwt: /eyJ[\w-]{8,}(?=(?<rest>\.[\w-]*\.[\w-]*(?:(?:\.[\w-]+){2})?)|(?<lookalike>))/,
  npm: /npm_[A-Za-z\d]{30,}/,
  pypi: /pypi-Ag[\w-]{40,}/,
  sendGrid: /SG\.[\w-]{16,32}\.[\w-]{32,}/,
  shopify: /shp(?:at|ca|pa|ss)_[a-fA-F\d]{32,}/,
  slack: /(?:xox[abeprs]|xapp)-(?=[A-Za-z-]{0,20}\d)[A-Za-z\d-]{10,}/,
  slackWebhook: /services\/T[A-Z\d]{8,12}\/B[A-Z\d]{8,12}\/[A-Za-z\d]{24}/,
  stripe: /[sr]k_(?:live|test)_[A-Za-z\d]{16,}|whsec_[A-Za-z\d]{24,}/,
  vault: /hv[sb]\.[\w-]{24,}/,
};

/** A token starts a word, or follows something that only looks like a word: an escape or a colour code. */
const WORD_START = new RegExp(
  String.raw`(?:(?<![A-Za-z\d])|(?<=\\[nrt]|\\u[\da-f]{4}|%[\dA-F]{2}|${COLOUR}))(?<!\\(?=[nr]))`,
  'y',
);

export function providerRules(): RuleGroup {
  const shapes = Object.values(TOKENS);
  return {
    cue: new RegExp(shapes.map(({ source }) => source).join('|'), 'g'),
    rules: shapes.map((shape) => ({ pattern: new RegExp(shape, 'g'), locate })),
  };
}

function locate({ input, index, 0: whole, groups = {} }: RegExpExecArray): Secret | undefined {
  if (groups.lookalike !== undefined || (groups.doubtful && isWords(groups.doubtful))) return undefined;
  WORD_START.lastIndex = index;
  if (!WORD_START.test(input)) return undefined;
  // A token may hold dashes, but a row of them is a rule or the armour of a key.
  const [token = ''] = (whole + (groups.rest ?? '')).split('-----', 1);
  return { start: index, end: index + token.length };
}
