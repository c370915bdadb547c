import { type Call, pastFlags } from './programs.ts';

const GIT_VALUED = /^(?:-[Cc]|--git-dir|--work-tree)$/;
const ASKS_FOR_PATCH = /^(?:-[pu]$|-p\d|-U\d|-L|-c$|--(?:patch|unified|word-diff|color-words|cc$|binary))/;
const ASKS_FOR_LISTING =
  /^(?:-[sq]$|-[a-z]?q[a-z]?$|--(?:(?:num|short|dir)?stat|name-only|name-status|(?:compact-)?summary|summarize|raw|quiet|brief|check|no-patch)\b)/;
const DIFF_PROGRAM = /^(?:diff|diff3|sdiff|colordiff|wdiff|interdiff|difft)$/;
const DIFF_SUBCOMMAND = /^(?:(?:hg|svn|jj|sl|bzr|p4|kubectl|helm|npm) diff|hg export|jj show|gh pr diff|glab mr diff) /;

export function printsDiff({ program, args }: Call): boolean {
  const asksForListing = args.some((arg) => ASKS_FOR_LISTING.test(arg));
  if (program !== 'git') {
    const isDiff = DIFF_PROGRAM.test(program) || DIFF_SUBCOMMAND.test(`${program} ${args[0]} ${args[1]} `);
    return isDiff && !asksForListing;
  }
  const [subcommand = '', ...rest] = pastGitFlags(args);
  const asksForPatch = rest.some((arg) => ASKS_FOR_PATCH.test(arg));
  if (/^(?:diff|show|range-diff)$/.test(subcommand)) return asksForPatch || !asksForListing;
  if (/^(?:log|reflog|whatchanged|diff-(?:tree|index|files))$/.test(subcommand)) return asksForPatch;
  if (subcommand === 'stash') return asksForPatch && (rest[0] === 'show' || rest[0] === 'list');
  return subcommand === 'format-patch' && rest.includes('--stdout');
}

/** The files that a call prints from a repository's history. */
export function filesShownBy({ program, args }: Call): string[] | undefined {
  if (program !== 'git' && program !== 'hg' && program !== 'svn') return undefined;
  const [subcommand = '', ...rest] = pastGitFlags(args);
  const operands = rest.filter((arg) => !arg.startsWith('-'));
  if (/^(?:blame|annotate|cat)$/.test(subcommand)) return operands.slice(-1);
  if (subcommand !== 'show' && subcommand !== 'cat-file') return undefined;
  const paths = operands.filter((arg) => arg.includes(':')).map((arg) => arg.slice(arg.lastIndexOf(':') + 1));
  if (paths.length > 0) return paths;
  return subcommand === 'cat-file' ? operands : undefined;
}

function pastGitFlags(args: readonly string[]): string[] {
  return args.slice(pastFlags(args, 0, GIT_VALUED));
}
