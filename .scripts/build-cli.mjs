import { join, relative, resolve } from 'node:path';
import * as esbuild from 'esbuild';
import { root } from './install-tools.mjs';

/** Programs that Node starts, by the name of their bundle in `.build/cli`. */
const ENTRIES = { main: 'lib/cli/main.ts' };

/**
 * Bundles the command line as CommonJS, which starts faster than ES modules. esbuild cannot split that format, so
 * each `import()` of our own code becomes a bundle of its own, and a process parses only what it uses. A module may
 * therefore be in two bundles: keep no state in modules, and use no `instanceof` on our classes.
 * @returns {Promise<string[]>} every file that went into a bundle
 */
export async function buildCli() {
  const known = new Map(Object.entries(ENTRIES).map(([name, path]) => [name, join(root, path)]));
  const inputs = [];
  for (let built = 0; built < known.size; ) {
    const entryPoints = Object.fromEntries([...known].slice(built));
    built = known.size;
    const { metafile } = await esbuild.build({
      entryPoints,
      absWorkingDir: root,
      outdir: '.build/cli',
      outExtension: { '.js': '.cjs' },
      bundle: true,
      format: 'cjs',
      platform: 'node',
      target: 'node20.19',
      mainFields: ['module', 'main'],
      supported: { 'dynamic-import': false },
      define: { 'import.meta.dirname': '__dirname' },
      minifyWhitespace: true,
      minifySyntax: true,
      legalComments: 'none',
      metafile: true,
      logLevel: 'warning',
      plugins: [splitAtDynamicImports(known)],
    });
    inputs.push(...Object.keys(metafile.inputs));
  }
  return inputs;
}

/**
 * @param {Map<string, string>} known source files by bundle name; new ones are added
 * @returns {esbuild.Plugin}
 */
function splitAtDynamicImports(known) {
  return {
    name: 'split-at-dynamic-imports',
    setup(build) {
      build.onResolve({ filter: /^\..*\.ts$/ }, ({ kind, path, resolveDir }) => {
        if (kind !== 'dynamic-import') return undefined;
        const source = resolve(resolveDir, path);
        const name = relative(join(root, 'lib'), source).replace(/\.ts$/, '').replace(/[\\/]/g, '-');
        known.set(name, source);
        return { path: `./${name}.cjs`, external: true };
      });
    },
  };
}
