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

/** Large modules that most inputs never need, each with the functions that it exports. They hold no state. */
const ON_DEMAND = [
  { bundle: 'markup', source: 'lib/engine/input/markup.ts', names: ['markupParser'] },
  { bundle: 'model', source: 'lib/engine/score/log/fitted.ts', names: ['fittedModel'] },
  { bundle: 'commented-json', source: 'lib/base/commented-json.ts', names: ['parseCommented'] },
  { bundle: 'hash', source: 'lib/base/hash.ts', names: ['hashOf', 'startHash', 'writeDigest'] },
  { bundle: 'find-fault', source: 'lib/base/find-fault.ts', names: ['findJsonFault', 'findEncodingFault'] },
];

/**
 * Puts a stand-in in the place of each, which requires its bundle on the first call. The core cannot wait for `import()`.
 * @type {esbuild.Plugin}
 */
const requireOnDemand = {
  name: 'require-on-demand',
  setup(build) {
    build.onResolve({ filter: /\.ts$/, namespace: 'file' }, ({ path, resolveDir, kind }) => {
      const found = ON_DEMAND.find(({ source }) => join(root, source) === join(resolveDir, path));
      return found && kind !== 'entry-point' ? { path: found.bundle, namespace: 'on-demand', pluginData: found } : null;
    });
    build.onResolve({ filter: /^/, namespace: 'on-demand' }, ({ path }) => ({ path, external: true }));
    build.onLoad({ filter: /^/, namespace: 'on-demand' }, ({ pluginData: { bundle, names } }) => ({
      contents: names
        .map(
          (/** @type {string} */ name) =>
            `export const ${name} = (...given) => require('./${bundle}.cjs').${name}(...given);`,
        )
        .join('\n'),
    }));
  },
};

/** `trc install` knows its own plugins by the start of this. */
const PLUGIN_BANNER =
  '// Written by "trc install", and replaced or removed by it. Hands long tool results to tool-result-compressor.';

/**
 * What `trc install` copies into a host: each plugin in JavaScript as one readable file, and the others as they are.
 * @param {string} outdir
 */
async function buildPlugins(outdir) {
  const hosts = join(root, 'lib/hosts');
  const files = filesIn(hosts);
  for (const file of files.filter((name) => !/\.[jt]s$/.test(name))) cpSync(join(hosts, file), join(outdir, file));
  await esbuild.build({
    entryPoints: files.filter((name) => basename(name) === 'plugin.js'),
    absWorkingDir: hosts,
    outdir,
    bundle: true,
    format: 'esm',
    platform: 'node',
    banner: { js: PLUGIN_BANNER },
    logLevel: 'warning',
  });
}

/**
 * Bundles the command line as CommonJS, which starts faster than ES modules. A module may be in two bundles, so keep
 * no state in modules, and use no `instanceof` on our classes.
 * @param {string} out the absolute folder that gets `cli` and `plugins`
 * @returns {Promise<string[]>} every file that went into a bundle
 */
export async function buildCli(out = join(root, '.build')) {
  const { metafile } = await esbuild.build({
    entryPoints: {
      ...PROGRAMS,
      ...Object.fromEntries(lazyBundles()),
      ...Object.fromEntries(ON_DEMAND.map(({ bundle, source }) => [bundle, source])),
    },
    absWorkingDir: root,
    outdir: join(out, 'cli'),
    outExtension: { '.js': '.cjs' },
    bundle: true,
    plugins: [requireByFile(), requireOnDemand],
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
  await buildPlugins(join(out, 'plugins'));
  return Object.keys(metafile.inputs).filter((input) => !input.startsWith('on-demand:'));
}
