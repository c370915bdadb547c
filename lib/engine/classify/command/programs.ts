/** A program's name, without folder, version or Windows suffix, and what follows it. */
export interface Invocation {
  readonly program: string;
  readonly args: readonly string[];
  /** The `NAME=value` words in front of it. */
  readonly variables: readonly string[];
  /** The programs that it runs under, such as `sudo` and `xargs`, the outermost first. */
  readonly wrappers: readonly string[];
}

/** A program that runs the rest of its arguments. */
interface Wrapper {
  /** Matches the program and its first three arguments; the words that it matches are the wrapper's own. */
  readonly name: RegExp;
  /** Its flags that take the next word as their value. */
  readonly valued?: RegExp;
  /** Whether a host, a container or a duration comes before the command. */
  readonly hasTarget?: boolean;
}

const WRAPPERS: readonly Wrapper[] = [
  { name: /^(?:sudo|doas) /, valued: /^-[ugCDhp]$/ },
  { name: /^env /, valued: /^-[uC]$/ },
  { name: /^(?:time|nohup|command|builtin|exec|stdbuf|busybox|wsl) / },
  { name: /^nice /, valued: /^-n$/ },
  { name: /^timeout /, valued: /^-[sk]$/, hasTarget: true },
  { name: /^xargs /, valued: /^-[InPLdsaE]$/ },
  { name: /^(?:npx|bunx|pnpx|(?:npm|pnpm|yarn) (?:exec|dlx)|pnpm|yarn) /, valued: /^(?:-[pCF]|--package|--filter)$/ },
  { name: /^(?:(?:uv|poetry|pipenv|pdm) run|uvx|bundle exec|python[\d.]* -m|adb shell) / },
  { name: /^ssh /, valued: /^-[pilFoJ]$/, hasTarget: true },
  {
    name: /^(?:docker|podman|docker compose|docker-compose|kubectl(?: (?:-n|--namespace|--context) \S+)?) (?:exec|run) /,
    valued: /^(?:-[uwencv]|--(?:user|workdir|env|namespace|container|volume|name|platform|network))$/,
    hasTarget: true,
  },
];
export const DEEPEST_SHELL = 6;
const VARIABLE = /^[A-Za-z_]\w*=/;

function programOf(word: string): string {
  const name = word.slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1);
  return name.toLowerCase().replace(/@[^@]*$|\.(?:exe|cmd|[cm]js)$/, '');
}

/** Looks past variables and wrappers for the program that does the work. */
export function invocationOf(words: readonly string[]): Invocation {
  const variables: string[] = [];
  const wrappers: string[] = [];
  let at = 0;
  for (;;) {
    while (VARIABLE.test(words[at] ?? '')) variables.push(words[at++] as string);
    const program = programOf(words[at] ?? '');
    const start = `${[program, ...words.slice(at + 1, at + 4)].join(' ')} `;
    const wrapper = WRAPPERS.find(({ name }) => name.test(start));
    if (!wrapper) return { program, args: words.slice(at + 1), variables, wrappers };
    wrappers.push(program);
    at = pastFlags(words, at + (wrapper.name.exec(start)?.[0] ?? '').trim().split(' ').length, wrapper.valued);
    if (wrapper.hasTarget) at = pastFlags(words, at + 1, wrapper.valued);
    // `ssh host 'cat a.py'` hands one word to the remote shell.
    if (program === 'ssh') return { program: 'eval', args: words.slice(at), variables, wrappers };
  }
}

export function pastFlags(words: readonly string[], from: number, valued: RegExp | undefined): number {
  let at = from;
  while (words[at]?.startsWith('-')) at += valued?.test(words[at] as string) ? 2 : 1;
  return at;
}

/** The command line that a shell is asked to run. */
export function innerCommandOf({ program, args }: Invocation): string | undefined {
  if (program === 'eval') return args.join(' ');
  const isPosix = /^(?:(?:ba|z|da|k|a|fi)?sh|su)$/.test(program);
  if (!isPosix && !/^(?:pwsh|powershell|cmd)$/.test(program)) return undefined;
  const flag = args.findIndex((arg) => (isPosix ? /^-(?=[a-z]{1,4}$).*c/ : /^(?:-c|-command|\/c)$/i).test(arg));
  // Windows PowerShell needs no flag before a command.
  if (flag < 0)
    return program === 'powershell' ? args.find((arg) => /^\S+ .*\S$/s.test(arg) && !arg.endsWith('.ps1')) : undefined;
  return isPosix ? args[pastFlags(args, flag, undefined)] : args.slice(flag + 1).join(' ');
}

export function isOwnProgram({ program, args }: Invocation): boolean {
  return /^(?:trc|tool-result-compressor)$/.test(program === 'node' ? programOf(args[0] ?? '') : program);
}
