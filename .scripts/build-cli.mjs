import { cpSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import * as esbuild from 'esbuild';
import { saveBytecode } from './bytecode.mjs';
import { root } from './install-tools.mjs';
import { filesIn } from './stamp.mjs';

/** Programs that Node starts, by the name of their bundle in `.build/cli`. */
// Hosts' settings hold the path of `trc-hook`, so it must stay the same from release to release.
const ENTRIES = {
  main: 'lib/cli/main.ts',
  'trc-hook': 'lib/cli/hook-entry.ts',
  'trc-trap': 'lib/cli/trap-entry.ts',
  cached: 'lib/cli/cached-entry.ts',
};

/**
 * Bundles the command line as CommonJS, which starts faster than ES modules. esbuild cannot split that format, so
 * each `import()` of our own code becomes a bundle of its own, and a process parses only what it uses. A module may
 * therefore be in two bundles: keep no state in modules, and use no `instanceof` on our classes.
 * @param {string} out the absolute folder that gets `cli` and `shims`
 * @returns {Promise<string[]>} every file that went into a bundle
 */
export async function buildCli(out = join(root, '.build')) {
  const known = new Map(Object.entries(ENTRIES).map(([name, path]) => [name, join(root, path)]));
  const inputs = [];
  for (let built = 0; built < known.size; ) {
    const entryPoints = Object.fromEntries([...known].slice(built));
    built = known.size;
    const { metafile } = await esbuild.build({
      entryPoints,
      absWorkingDir: root,
      outdir: join(out, 'cli'),
      outExtension: { '.js': '.cjs' },
      bundle: true,
      format: 'cjs',
      platform: 'node',
      target: 'node20.19',
      mainFields: ['module', 'main'],
      // A lowered pattern is a call that cannot be shaken out, and valibot's for emoji would be compiled at every start.
      supported: { 'dynamic-import': false, 'regexp-unicode-property-escapes': true },
      define: { 'import.meta.dirname': '__dirname' },
      minifyWhitespace: true,
      minifySyntax: true,
      legalComments: 'none',
      metafile: true,
      logLevel: 'warning',
      plugins: [splitAtDynamicImports(known), builtinsAsTheyAre],
    });
    inputs.push(...Object.keys(metafile.inputs));
  }
  saveBytecode(join(out, 'cli'));
  for (const plugin of filesIn(join(root, 'lib/hosts')).filter((file) => !file.endsWith('.ts'))) {
    cpSync(join(root, 'lib/hosts', plugin), join(out, 'shims', plugin));
  }
  return inputs;
}

/**
 * For a default import of a built-in module, esbuild copies each of its properties at every start. `env-paths`, which
 * every hook call loads, has three.
 * @type {esbuild.Plugin}
 */
const builtinsAsTheyAre = {
  name: 'builtins-as-they-are',
  setup(build) {
    build.onResolve({ filter: /^node:/ }, ({ path, importer }) =>
      importer.includes('env-paths') ? { path, namespace: 'builtin' } : undefined,
    );
    build.onLoad({ filter: /^/, namespace: 'builtin' }, ({ path }) => ({
      contents: `export default process.getBuiltinModule('${path}')`,
    }));
  },
};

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
