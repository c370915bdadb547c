import { cpSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as esbuild from 'esbuild';
import { readJson, root } from './install-tools.mjs';
import { filesIn } from './stamp.mjs';

/** What Node starts, as a process or a thread. Users' settings and running shells hold the last two names, so they never change. */
const PROGRAMS = {
  main: 'lib/cli/main.ts',
  'proxy-worker': 'lib/proxy/worker.ts',
  'trc-hook': 'lib/cli/hook-entry.ts',
  'trc-trap': 'lib/cli/trap-entry.ts',
};

/**
 * What a program loads only when it needs it, from `imports` in package.json. There `default` is the source that
 * `import('#name')` leads to, and `require` is its bundle.
 */
function lazyBundles() {
  return Object.values(readJson('package.json').imports).flatMap(({ require: bundle, default: source }) => {
    if (!source.includes('*')) return [[basename(bundle, '.cjs'), source]];
    const names = filesIn(join(root, dirname(source))).map((file) => basename(file, '.ts'));
    return names.map((name) => [name, source.replace('*', name)]);
  });
}

/**
 * Requires each of those by its file's name. Node would find it through package.json too, but takes over a millisecond.
 * @returns {esbuild.Plugin}
 */
function requireByFile() {
  const { imports } = readJson('package.json');
  return {
    name: 'require-by-file',
    setup(build) {
      build.onResolve({ filter: /^#/ }, ({ path }) => {
        const bundle = (imports[path] ?? imports[`${dirname(path)}/*`]).require.replace('*', basename(path));
        return { path: `./${basename(bundle)}`, external: true };
      });
    },
  };
}

/**
 * Few inputs are markup, and setting up its parser takes every process a few milliseconds. So that waits for the first use.
 * @type {esbuild.Plugin}
 */
const parserOnDemand = {
  name: 'parser-on-demand',
  setup(build) {
    // The module in between keeps the rest of the package out of the bundle.
    const modules = {
      htmlparser2: `export function Parser(...given) { return new (require('parser-alone').Parser)(...given); }`,
      'parser-alone': `export { Parser } from 'htmlparser2';`,
    };
    build.onResolve({ filter: /^(?:htmlparser2|parser-alone)$/ }, ({ path, importer }) =>
      importer === 'parser-alone' ? undefined : { path, namespace: 'on-demand' },
    );
    build.onLoad({ filter: /^/, namespace: 'on-demand' }, ({ path }) => ({
      contents: modules[/** @type {keyof typeof modules} */ (path)],
      resolveDir: root,
    }));
  },
};

/**
 * Bundles the command line as CommonJS, which starts faster than ES modules. A module may be in two bundles, so keep
 * no state in modules, and use no `instanceof` on our classes.
 * @param {string} out the absolute folder that gets `cli` and `plugins`
 * @returns {Promise<string[]>} every file that went into a bundle
 */
export async function buildCli(out = join(root, '.build')) {
  const { metafile } = await esbuild.build({
    entryPoints: { ...PROGRAMS, ...Object.fromEntries(lazyBundles()) },
    absWorkingDir: root,
    outdir: join(out, 'cli'),
    outExtension: { '.js': '.cjs' },
    bundle: true,
    plugins: [requireByFile(), parserOnDemand],
    format: 'cjs',
    platform: 'node',
    target: 'node20.19',
    mainFields: ['module', 'main'],
    // A lowered pattern is a call that cannot be shaken out, and valibot's for emoji would be compiled at every start.
    supported: { 'dynamic-import': false, 'regexp-unicode-property-escapes': true },
    define: { 'import.meta.dirname': '__dirname' },
    minify: true,
    legalComments: 'none',
    metafile: true,
    logLevel: 'warning',
  });
  for (const plugin of filesIn(join(root, 'lib/hosts')).filter((file) => !file.endsWith('.ts'))) {
    cpSync(join(root, 'lib/hosts', plugin), join(out, 'plugins', plugin));
  }
  return Object.keys(metafile.inputs).filter((input) => !input.startsWith('on-demand:'));
}
