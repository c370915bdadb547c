import { join } from 'node:path';

/**
 * Lets Node 22.8 and later keep the compiled bundles between runs. The cache is code, so it goes beside the bundles
 * and not into Node's default, the shared temporary folder. Where the package is read-only, Node does without.
 */
export function enableCompileCache(): void {
  const modules = process.getBuiltinModule('node:module') as { enableCompileCache?(folder: string): unknown };
  modules.enableCompileCache?.(join(import.meta.dirname, '..', 'cache'));
}

/**
 * For an input of some size. Node 20 would optimise much code that is about to finish, and grows its young heap slowly.
 * Both flags change only when V8 does things. Later versions need neither, and would refuse their compile cache.
 */
export function prepareForLargeInput(): void {
  if (!process.version.startsWith('v20.')) return;
  process.getBuiltinModule('node:v8').setFlagsFromString('--interrupt-budget=600000 --semi-space-growth-factor=16');
}
