import { join } from 'node:path';

/**
 * Lets Node 22.8 and later keep the compiled bundles between runs. The cache is code, so it goes beside the bundles
 * and not into Node's default, the shared temporary folder. Where the package is read-only, Node does without.
 */
export function enableCompileCache(): void {
  const modules = process.getBuiltinModule('node:module') as { enableCompileCache?(folder: string): unknown };
  modules.enableCompileCache?.(join(import.meta.dirname, '..', 'cache'));
}

/** From these sizes of input on, `prepareFor` saves more than it costs. The engine has far more code to warm up. */
export const LARGE_BYTES = { forEngine: 1 << 14, otherwise: 1 << 18 } as const;

/** Each changes only when V8 does things, never a result. */
const NODE_20_FLAGS = [
  // It would optimise much code that is about to finish, and yet leave warm code to its interpreter for too long.
  '--interrupt-budget=600000',
  '--no-baseline-batch-compilation',
  // It would polish the bytecode of patterns that it runs once before it compiles them again.
  '--no-regexp-peephole-optimization',
  '--semi-space-growth-factor=16',
];

/**
 * Returns a function to be told the size of each piece of an input, which tunes Node 20 once they add up to `large`.
 * Later versions need no tuning, and would refuse their compile cache.
 */
export function prepareFor(large: number): (size: number) => void {
  let left = process.version.startsWith('v20.') ? large : Infinity;
  return (size) => {
    left -= size;
    if (left > 0) return;
    left = Infinity;
    // With other flags, Node must compile its own modules anew, so the store's largest comes first.
    process.getBuiltinModule('node:crypto');
    process.getBuiltinModule('node:v8').setFlagsFromString(NODE_20_FLAGS.join(' '));
  };
}
