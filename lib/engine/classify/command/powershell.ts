// PowerShell reads files in expressions, variables and script blocks. This respells them as the POSIX command line that
// prints the same files, so that one set of rules judges both: `$l = gc a.cs; $l[1..9]` ends in `( get-content a.cs )`.
import { anyOf } from '../../signals/patterns.ts';

/** A word, a string with its quotes, an operator, or brackets with what is in them. */
interface Token {
  readonly text: string;
  readonly inner?: readonly Token[];
}

/** For each variable, the command line that prints what it holds. */
type Variables = Map<string, string>;

const STRING = /@'[\s\S]*?\n'@|@"[\s\S]*?\n"@|'(?:''|[^'])*'?|"(?:`[\s\S]|""|[^"])*"?/g;
const TOKEN = anyOf(
  [
    STRING,
    /#.*|`\r?\n|[2-6]>>?(?:&1| ?[^\s;|)}]+)/, // 2>$null
    /[@$]?\(|@?\{|&&|\|\||[*1]?>>?|\+?=|[)};|&,\n]/, // @(
    /[$[](?:[^\s'"(){};|&,>=+]|\+(?!=))*/, // $lines
    /[^\s'"(){};|&,>]+/, // src\a.cs
  ],
  'g',
);
const IGNORED = /^(?:#|`\r?\n|[2-6]>)/;
const STATIC_READ = /\[(?:system\.)?io\.file\]::read(?:alltext|alllines|lines)$/i;
/** `cat` and `type` are POSIX programs too, so they need PowerShell's syntax beside them. */
const READS = anyOf(
  [
    /(?:^|[;|&({=\n]|\bin )[ \t]*(?:get-content|gc) /, // gc a.cs
    /io\.file\]::read/i, // [IO.File]::ReadAllText('a.cs')
    /\b(?:cat|type) [^|;\n()]{1,300}(?:\)\[|\| *(?:%|foreach|select-object|where-object))/, // (cat a.cs)[1..9]
    /\$\w+ ?= ?[@(]{0,2}(?:cat|type) /, // $lines = cat a.cs
  ],
  'i',
);
const READER = /^(?:get-content|gc|cat|type)$/;
const EXPRESSION = /^(?:[$@'"[({\d-]|(?:write-output|write-host|echo|return)$)/;
const KEYWORD = /^(?:if|elseif|else|for|foreach|while|do|try|catch|finally)$/;
/** Lines that are picked by what they say are a search. */
const COMPARES_TEXT = /^-[ci]?(?:not)?(?:match|like|contains)$|\.(?:contains|startswith|endswith)$/i;
/** The members that give text back, and not a count or a verdict. */
const KEEPS_TEXT = /^(?:substring|trim\w*|split|replace|tostring|pad\w+|join|format|write(?:line)?)$/i;
const DEEPEST_BRACKET = 8;
/** A variable may hold others several times over, so what it stands for could double with each assignment. */
const LONGEST_VALUE = 1000;

/** The command as it is, unless it is PowerShell that reads a file. */
export function respelledReads(command: string): string {
  if (!READS.test(command.replace(STRING, "''"))) return command;
  return scriptOf(tokensOf(command), new Map([['_', 'cat']]));
}

function tokensOf(command: string): Token[] {
  const outer: { tokens: Token[]; start: number }[] = [];
  let tokens: Token[] = [];
  for (const { 0: text, index } of command.matchAll(TOKEN)) {
    const open = /^[)}]$/.test(text) ? outer.pop() : undefined;
    if (open) {
      open.tokens.push({ text: command.slice(open.start, index + 1), inner: tokens });
      tokens = open.tokens;
    } else if (/^[@$]?[({]$/.test(text) && outer.length < DEEPEST_BRACKET) {
      outer.push({ tokens, start: index });
      tokens = [];
    } else if (!IGNORED.test(text) && !(text === '\n' && tokens.at(-1)?.text === '|')) tokens.push({ text });
  }
  return outer[0]?.tokens ?? tokens;
}

function split(tokens: readonly Token[], separator: RegExp): Token[][] {
  const parts: Token[][] = [[]];
  for (const token of tokens) {
    if (separator.test(token.text)) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts.filter((part) => part.length > 0);
}

function scriptOf(tokens: readonly Token[], variables: Variables): string {
  return split(tokens, /^(?:[;\n]|&&|\|\|)$/)
    .map((statement) => statementOf(statement, variables))
    .join(' ; ');
}

function statementOf(tokens: readonly Token[], variables: Variables): string {
  const [first, second] = tokens.map(({ text }) => text.toLowerCase());
  const variable = /\$(\w+)$/.exec(first ?? '')?.[1];
  if (variable !== undefined && (second === '=' || second === '+=')) {
    return assign(variable, pipelineOf(tokens.slice(2), variables), second === '+=', variables);
  }
  return pipelineOf(tokens, variables);
}

/** It prints nothing yet. The value stays in the command line, since the names in it tell what `gc $path` reads. */
function assign(variable: string, value: string, adds: boolean, variables: Variables): string {
  const held = adds ? `${variables.get(variable) ?? ''} ; ${value}` : value;
  if (held.length <= LONGEST_VALUE) variables.set(variable, held);
  return `( ${value} ) > '$${variable}'`;
}

function pipelineOf(tokens: readonly Token[], variables: Variables): string {
  return split(tokens, /^\|$/)
    .map((stage, at) => {
      const redirect = stage.findIndex(({ text }) => /^[*1]?>/.test(text));
      if (redirect < 0) return stageOf(stage, at > 0, variables);
      return `${stageOf(stage.slice(0, redirect), at > 0, variables)} > ${wordOf(stage[redirect + 1]?.text ?? '')}`;
    })
    .join(' | ');
}

function stageOf(given: readonly Token[], isPiped: boolean, variables: Variables): string {
  const tokens = given.filter(({ text }) => text !== '&' && text !== ',');
  const name = tokens[0]?.text.toLowerCase() ?? '';
  const args = tokens.slice(1);
  if (isPiped && /^(?:where-object|where|\?)$/.test(name)) return comparesText(args) ? 'where-object' : 'cat';
  if (isPiped ? /^(?:foreach-object|foreach|%)$/.test(name) : KEYWORD.test(name)) return blocksOf(args, variables);
  if (READER.test(name)) return ['get-content', ...args.map((arg) => wordOf(pathIn(arg)))].join(' ');
  const isCall = given[0]?.text === '&' && !tokens[0]?.inner;
  if (!isPiped && !isCall && EXPRESSION.test(name)) return expressionOf(tokens, variables);
  return tokens.map(({ text }) => wordOf(text)).join(' ');
}

/** The blocks of a loop or an `if`. What stands in round brackets before them prints nothing. */
function blocksOf(tokens: readonly Token[], variables: Variables): string {
  const parts = tokens.map(({ text, inner = [] }, at) => {
    if (text.startsWith('{')) {
      const condition = tokens[at - 1];
      return condition?.text.startsWith('(') && comparesText([condition]) ? '' : scriptOf(inner, variables);
    }
    const [item, word] = inner.map((token) => token.text.toLowerCase());
    const variable = word === 'in' ? /^\$(\w+)$/.exec(item ?? '')?.[1] : undefined;
    return variable === undefined ? '' : assign(variable, pipelineOf(inner.slice(2), variables), false, variables);
  });
  return groupOf(parts);
}

/** An expression prints the text of all that it names, sliced, joined or numbered. */
function expressionOf(tokens: readonly Token[], variables: Variables): string {
  if (tokens.some(({ text, inner }) => !inner && COMPARES_TEXT.test(text))) return ':';
  const parts = tokens.flatMap((token, at) => {
    const { text, inner } = token;
    if (!inner) return [/^['"]/.test(text) ? `echo ${wordOf(text)}` : '', ...valuesIn(text, variables)];
    const [before = '', after = ''] = [tokens[at - 1]?.text, tokens[at + 1]?.text];
    const members = [/(?:\.|::)([a-z]\w*)$/i.exec(before)?.[1], /^\.([a-z]\w*)/i.exec(after)?.[1]];
    if (!keepsText(members[1])) return [];
    if (STATIC_READ.test(before)) return `get-content ${wordOf(pathIn(token))}`;
    return keepsText(members[0]) ? scriptOf(inner, variables) : [];
  });
  return groupOf(parts);
}

function valuesIn(text: string, variables: Variables): string[] {
  if (/^@?'/.test(text)) return [];
  return [...text.matchAll(/\$\{?(\w+)(?:\[[^\][]*\])?(?:\.([a-z]\w*))?/gi)].map(
    ([, name = '', member]) => (keepsText(member) && variables.get(name.toLowerCase())) || '',
  );
}

const keepsText = (member: string | undefined): boolean => member === undefined || KEEPS_TEXT.test(member);

function comparesText(tokens: readonly Token[]): boolean {
  return tokens.some(({ text, inner }) => (inner ? comparesText(inner) : COMPARES_TEXT.test(text)));
}

function groupOf(parts: readonly string[]): string {
  return `( ${[...new Set(parts)].filter(Boolean).join(' ; ') || ':'} )`;
}

/** The file that an argument names, as `(Join-Path $root 'a.cs')` does. A variable, where only running it would tell. */
function pathIn({ text, inner }: Token): string {
  if (inner) return inner.map(pathIn).findLast((path) => /^[^[].*\.\w+['"]?$/.test(path)) ?? '$path';
  return text.replace(/^(\$\w+)\.\w+$/, '$1');
}

function wordOf(text: string): string {
  return `'${text.replace(/^(['"])(.*)\1$/s, '$2').replaceAll("'", `'"'"'`)}'`;
}
