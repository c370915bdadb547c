// Passwords that a program or a statement takes with no name beside them.
import { isHarmless } from './harmless.ts';
import { anyOf, once, type Rule, type RuleGroup, type Secret } from './rule.ts';
import { bareValue, JUDGED_CHARS, QUOTE, stringAt } from './values.ts';

/** The word that marks a command, what must stand around that word, and its flag for a password. */
const FLAGS = [
  // With a space after it, MySQL's -p asks for the password, and what follows is the database.
  ['mysql', /(?:^|[\s"'(]|\\n|bin\/)mysql(?:dump|admin|import|check|sh)?/, / -p(?!rint|rune|ath |erm )/],
  ['mariadb', /(?:^|[\s"'(]|\\n|bin\/)mariadb(?:-dump|-admin)?/, / -p(?!rint|rune|ath |erm )/],
  [' login ', /(?:docker|podman|buildah|skopeo|nerdctl|oras|registry|\baz|\bacr|\boc|\bcf) login/, / -p[ =]?/],
  ['mongo', /\bmongo(?:sh|dump|restore|export|import)/, / -p /],
  // Without a user, `mongo` is more likely the name of a service or a package.
  ['mongo', /\bmongo/, / -p (?:(?<= -(?:u|-username) .{0,100})|(?=.{0,100} -(?:u|-username) ))/],
  ['redis-cli', /redis-cli/, / (?:-a|--pass) /],
  ['twine upload', /twine upload/, / -p /],
  ['ldap', /\bldap(?:search|add|modify|delete|whoami)/, / -w /],
  [' pass:', /openssl/, / -pass(?:in|out|word)? pass:/],
  ['configure set', /aws configure set/, / aws_(?:secret_access_key|session_token) /],
  ['config set', /(?:npm|yarn) config set/, / \S{0,200}(?:_authToken|_password|npmAuthToken) /],
  ['sqlcmd', /sqlcmd/, / -P ?/],
  ['requirepass', /(?:^|--|[Ss][Ee][Tt] |\\n|\d:|[\t→])requirepass/, /(?<=requirepass) /],
  ['temporary password', /temporary password is generated/, /(?<=@[\w.-]{1,60}): /],
  // Later flags are those of the command that it runs.
  ['sshpass', /sshpass/, /(?<=sshpass) -p ?/],
] as const;

/** `PASSWORD 'x'`, `PASSWORD = N'x'`, `PASSWORD('x')`, `IDENTIFIED BY 'x'` and `IDENTIFIED WITH plugin BY 'x'`, up to the quote. */
const STATEMENT =
  /(?:\b(?:password (?:= N|E)?|identified (?:with [\w']{1,40} )?by )|[= ]password\()(?=(?:'|(?<=by )\\?")[^\s,;:+)\]}])/gi;

/** A command starts no further than this before its flag. */
const COMMAND_CHARS = 400;
const MIN_CHARS = 4;
/** `docker run --name mysql -p3306:3306` and `mongo -p 27017` give ports. */
const PORTS = /^(?:[\d.]+:)?\d{2,5}:\d{2,5}(?:\/\w+)?$|^(?:3306|27017)$/;
const OPENING = new RegExp(QUOTE, 'y');

export function commandRules(): RuleGroup {
  const keywords = [...new Set(FLAGS.map(([keyword]) => keyword))];
  const rules = once(() => FLAGS.map(([keyword, command, flag]) => flagRule(keyword, command, flag)));
  return { keywords, search: new RegExp(anyOf(keywords), 'g'), rules };
}

export const statementRule: Rule = { pattern: STATEMENT, locate };

/** The flag is looked for first, and then its command, which ends at a pipe or the like. */
function flagRule(keyword: string, command: RegExp, flag: RegExp): Rule {
  const afterCommand = new RegExp(String.raw`(?<=${command.source}(?: (?:[^|;&\\]|\\[^n]){0,300}?)??)`, 'y');
  return {
    keyword,
    pattern: new RegExp(flag, 'g'),
    locate(match) {
      const { input: line, index, 0: found } = match;
      // Many programs have a -p, and looking back with a pattern is slow.
      if (!line.slice(Math.max(0, index - COMMAND_CHARS), index + found.length).includes(keyword)) return undefined;
      afterCommand.lastIndex = index;
      return afterCommand.test(line) ? locate(match) : undefined;
    },
  };
}

/** The value starts where the match ends. */
function locate({ input: line, index, 0: before }: RegExpExecArray): Secret | undefined {
  OPENING.lastIndex = index + before.length;
  const opening = OPENING.exec(line)?.[0] ?? '';
  const start = index + before.length + opening.length;
  const read = (maxChars: number) => (opening ? stringAt(line, start, opening) : bareValue(line, start, maxChars));
  const end = read(JUDGED_CHARS)?.end ?? start;
  const value = line.slice(start, Math.min(end, start + JUDGED_CHARS));
  const isSecret = value.length >= MIN_CHARS && !value.startsWith('-') && !PORTS.test(value) && !isHarmless(value);
  return isSecret ? read(line.length) : undefined;
}
