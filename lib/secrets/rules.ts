import { assignmentRule } from './assignments.ts';
import { isExpression, isStandIn, isWords } from './judge.ts';
import { providerRules } from './providers.ts';
import { COLOUR, type Rule, secretGroup } from './rule.ts';

const SPACE = `(?:${COLOUR}){0,3} {1,8}(?:${COLOUR}){0,3}`;
/** RFC 7235's token68, with `/` also as JSON may escape it. */
const CREDENTIALS = String.raw`(?<secret>(?:[\w.~+/-]|\\/){8,}(?<!\.)=*)`;
const HEADER_SIGN = String.raw`(?:[\\"'\]:=>, []|${COLOUR}){1,12}`;
const PASSWORD = String.raw`(?<secret>[^\s/"\\]{1,256})`;

/** Every way of writing a credential on one line. At most 30, since each is known by a bit. */
export function createRules(): Rule[] {
  const rule = (cues: string[], source: string, isSecret: (value: string) => boolean): Rule => ({
    cues,
    pattern: new RegExp(source, 'gi'),
    locate: (match) => (isSecret(match.groups?.secret ?? '') ? secretGroup(match) : undefined),
  });
  const isGiven = (value: string): boolean => !isStandIn(value);
  return [
    ...providerRules(),
    assignmentRule(),
    // After the header's name nearly anything is a credential; the word "bearer" alone may be prose.
    rule(
      ['oriz'],
      `authorization${HEADER_SIGN}(?:bearer|basic|token|bot|apikey|negotiate|ntlm)${SPACE}${CREDENTIALS}`,
      (value) => isGiven(value) && !/^(?:[a-z]{1,14}|[A-Z_]+)$/.test(value),
    ),
    rule(
      ['bear'],
      `bearer${SPACE}${CREDENTIALS}`,
      (value) => isGiven(value) && !isWords(value) && !isExpression(value),
    ),
    rule(['://', ':\\/'], String.raw`:(?://|\\/\\/)[^\s:/?#"\\]{0,128}:(?!\d+[?#,'])${PASSWORD}(?=@[\w[$])`, isGiven),
    rule(
      ['curl'],
      String.raw` (?:-u|--user)(?<=curl .{0,200})[ =]["']?[\w.@+-]{1,128}:(?<secret>[^\s"'\\]{4,256})`,
      isGiven,
    ),
  ];
}
