import { join } from 'node:path';

/**
 * Lets Node 22.8 and later keep the compiled bundles between runs. The cache is code, so it goes beside the bundles
 * and not into Node's default, the shared temporary folder. Where the package is read-only, Node does without.
 */
export function enableCompileCache(): void {
  const modules = process.getBuiltinModule('node:module') as { enableCompileCache?(folder: string): unknown };
  modules.enableCompileCache?.(join(import.meta.dirname, '..', 'cache'));
}
