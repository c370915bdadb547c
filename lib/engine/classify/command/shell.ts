import { type ParseEntry, parse, quote } from 'shell-quote';
import { anyOf } from '../../signals/patterns.ts';
import { respelledReads } from './powershell.ts';

/** One program with its arguments, or a group: `( … )`, `{ … }`, a loop or an `if`. */
export interface Stage {
  readonly words: readonly string[];
  readonly group?: Script;
  /** The files after `<` and `>`. */
  readonly stdin?: string;
  readonly stdout?: string;
}

export type Pipeline = readonly Stage[];
export type Script = readonly Pipeline[];
type OpenStage = { words: string[]; group?: Script; stdin?: string; stdout?: string };

const JUDGED_CHARS = 16_384;
const DEEPEST_GROUP = 16;
const OPENERS = ['(', '<(', '>(', '{', 'for', 'while', 'until', 'if'];
const CLOSERS = [')', '}', 'done', 'fi'];
const KEYWORDS = ['do', 'then', 'else', 'elif', '!'];
const HEREDOC = /(?<!<)<<-? ?['"\\]?([A-Za-z_][\w-]*)/;
/** Quoted and escaped text, which stays as it is, and then all that shell-quote would misread. */
const MISREAD = anyOf(
  [
    /'[^']*'?|"(?:\\[\s\S]|[^"\\])*"?/, // 'a # b'
    /\\\r?\n|\\[\s\S]/, // \;
    /\$\([^()]*\)|`[^`]*`/, // $(date)
    /(?<!\S)#.*|#|\n/, // # a comment
    /(?<!\S)[02-9]>>?(?:&[\d-]| ?[^\s;|&()]+)/, // 2>&1
    /(?<!\S)1(?=>)/, // 1>out.txt
  ],
  'g',
);

/** The pipelines of a command line. Nothing is expanded or run: `$name` and `$(…)` stay words. */
export function parseScript(command: string): Script {
  return scriptOf(respelledReads(judgedPartOf(command)));
}

/** The same, but PowerShell's reads are not respelled, so the programs are those that were typed. */
export function parseAsTyped(command: string): Script {
  return scriptOf(judgedPartOf(command));
}

const judgedPartOf = (command: string): string => withoutHeredocs(command).slice(0, JUDGED_CHARS);

function scriptOf(command: string): Script {
  const outer: OpenStage[][][] = [];
  let script: OpenStage[][] = [[{ words: [] }]];
  let redirect: string | undefined;
  for (const token of tokensOf(command)) {
    const pipeline = script.at(-1) as OpenStage[];
    const stage = pipeline.at(-1) as OpenStage;
    const word = wordOf(token);
    const operator = word === undefined && typeof token === 'object' && 'op' in token ? token.op : '';
    const syntax = operator || (stage.words.length === 0 ? (word ?? '') : '');

    if (redirect && word !== undefined) {
      if (redirect === '<') stage.stdin = word;
      else if (redirect.includes('>') && !/^(?:\d|\/dev\/(?:std(?:out|err)|tty))$/.test(word)) stage.stdout = word;
    } else if (OPENERS.includes(syntax) && outer.length < DEEPEST_GROUP) {
      outer.push(script);
      script = [[{ words: syntax === 'for' ? [syntax] : [] }]];
      if (!/^[<>]/.test(syntax)) stage.group = script;
    } else if (CLOSERS.includes(syntax) && outer.length > 0) script = outer.pop() ?? script;
    else if (operator === '|' || operator === '|&') pipeline.push({ words: [] });
    // A bracket that closes nothing ends a label of `case`.
    else if (/^[;&|)]+$/.test(operator)) script.push([{ words: [] }]);
    else if (word !== undefined && !KEYWORDS.includes(syntax)) stage.words.push(word);
    redirect = /^&?[<>][<>&|-]*$/.test(operator) ? operator : undefined;
  }
  return outer[0] ?? script;
}

/** Every stage, those inside groups too. */
export function stagesOf(script: Script): Stage[] {
  return script.flat().flatMap((stage) => [stage, ...stagesOf(stage.group ?? [])]);
}

function wordOf(token: ParseEntry): string | undefined {
  if (typeof token === 'string') return token;
  return 'pattern' in token ? token.pattern : undefined;
}

/** Respelled PowerShell is longer than what was typed. */
function tokensOf(command: string): ParseEntry[] {
  const text = command
    .slice(0, 4 * JUDGED_CHARS)
    .replace(/([|&])[ \t]*\r?\n/g, '$1 ')
    .replace(MISREAD, respell);
  try {
    return parse(text, (name) => `$${name}`);
  } catch {
    // A broken `${`: no shell would have run this.
    return [];
  }
}

function respell(text: string, at: number, command: string): string {
  if (text === '\n') return ' ; ';
  if (text[0] === '#') return /\S/.test(command[at - 1] ?? '') ? '\\#' : '';
  if (text[0] === '$' || text[0] === '`') return quote([text]);
  // A backslash before a letter is far likelier a Windows path than an escape.
  if (text[0] === '\\') return text.endsWith('\n') ? ' ' : /\w/.test(text) && at > 0 ? `/${text[1]}` : text;
  return /^\d/.test(text) ? '' : text;
}

/** The body of a here-document is data, whatever commands it spells. A `<<` that no line ends is a shift, or quoted. */
function withoutHeredocs(command: string): string {
  if (!command.includes('<<')) return command;
  const lines = command.split('\n');
  const lastPlaces = new Map(lines.map((line, at) => [line.trim(), at]));
  let delimiter: string | undefined;
  const isCommand = (line: string, at: number): boolean => {
    if (delimiter !== undefined) {
      if (line.trim() === delimiter) delimiter = undefined;
      return false;
    }
    const word = HEREDOC.exec(line)?.[1];
    if (word !== undefined && (lastPlaces.get(word) ?? 0) > at) delimiter = word;
    return true;
  };
  return lines.filter(isCommand).join('\n');
}
