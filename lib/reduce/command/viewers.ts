import type { Call } from './programs.ts';

/** A program that prints its files, or else its stdin, whole or in part. */
interface Viewer {
  readonly name: RegExp;
  /** Its flags that take the next word as their value. */
  readonly valued?: RegExp;
  /** Set if its first operand is a script, to those that print lines as they are. */
  readonly script?: RegExp;
  /** Its arguments with which it does something else. */
  readonly unless?: RegExp;
}

const VIEWERS: readonly Viewer[] = [
  { name: /^(?:g?cat|zcat|tac|less|more|expand|colordiff|delta|out-string|out-host)$/ },
  // In a POSIX shell `type node` names a program.
  { name: /^type$/, unless: /^[^./\\]*$/ },
  { name: /^g?(?:head|tail)$/, valued: /^(?:-[nc]|--lines|--bytes)$/, unless: /^(?:-[fF]|--follow)/ },
  { name: /^(?:nl|pr|fold)$/, valued: /^-[bwsvinl]$/ },
  { name: /^bat(?:cat)?$/, valued: /^(?:-[rlH]|--(?:line-range|language|style|paging|color|theme))$/ },
  {
    name: /^(?:get-content|gc|select-object|select)$/,
    valued: /^-(?:totalcount|head|tail|first|last|skip|encoding)$/i,
  },
  { name: /^g?sed$/, script: /^/, unless: /^(?:-[a-zA-Z]{0,3}i|--in-place)/ },
  { name: /^[gmn]?awk$/, valued: /^-[Fv]$/, script: /^[^{]*$|\$0|\bprint ?[;}]/ },
  { name: /^[jy]q$/, script: /^\.$/ },
  { name: /^perl$/, script: /^print(?: if| unless|;|$)/ },
  { name: /^(?:e?grep|rg)$/, script: /^(?:|\^|\$|\.|\.\*)$/, unless: /^-[a-zA-Z]{0,3}[clLq]/ },
];
/** A copy of its input, or one with narrower lines or other line ends. */
const PASSES_STDIN = /^(?:tee(?: |$)|cut -c ?[\d-]+$|tr -d \\r$|dos2unix$)/;
const INLINE_READ =
  /(?:print|write|console\.log)\((?:open|(?:pathlib\.)?Path|[\w.'"():]{0,24}readFileSync)\(['"]([^'"]{1,300})['"]/;

/** The files that a call prints: none if it passes its stdin on, and no list if it is no viewer. */
export function filesViewedBy({ program, args }: Call): string[] | undefined {
  if (PASSES_STDIN.test([program, ...args].join(' '))) return [];
  if (/^(?:python[\d.]*|node)$/.test(program)) return INLINE_READ.exec(args.join(' '))?.slice(1);
  const viewer = VIEWERS.find(({ name }) => name.test(program));
  if (!viewer || args.some((arg) => viewer.unless?.test(arg))) return undefined;
  const operands = args.filter((arg, at) => !/^[-+]/.test(arg) && !viewer.valued?.test(args[at - 1] ?? ''));
  if (!viewer.script) return operands;
  const scripts = Math.max(1, args.filter((arg) => arg === '-e').length);
  return viewer.script.test(operands[0] ?? '') ? operands.slice(scripts) : undefined;
}
