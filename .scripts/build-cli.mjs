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
 * What a program loads only when it needs it, from `imports` in package.json. There `import('#name')` leads to the
 * source, and the `require` that esbuild makes of it leads to the bundle.
 */
function lazyBundles() {
  return Object.values(readJson('package.json').imports).flatMap(({ require: bundle, default: source }) => {
    if (!source.includes('*')) return [[basename(bundle, '.cjs'), source]];
    const names = filesIn(join(root, dirname(source))).map((file) => basename(file, '.ts'));
    return names.map((name) => [name, source.replace('*', name)]);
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
    entryPoints: { ...PROGRAMS, ...Object.fromEntries(lazyBundles()) },
    absWorkingDir: root,
    outdir: join(out, 'cli'),
    outExtension: { '.js': '.cjs' },
    bundle: true,
    external: ['#*'],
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
  return Object.keys(metafile.inputs);
}
