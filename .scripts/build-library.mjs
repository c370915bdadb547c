import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import * as esbuild from 'esbuild';
import { root } from './install-tools.mjs';

const { exports, peerDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/** The modules that `exports` publishes, as paths in `lib` with no extension. */
const ENTRIES = Object.values(exports).flatMap(
  (target) => /^\.\/\.build\/library\/(.+)\.js$/.exec(target.default)?.[1] ?? [],
);

/**
 * @param {string} out the folder that gets `library` and `types`
 * @returns {Promise<string[]>} every file that went into a bundle
 */
export async function buildLibrary(out = join(root, '.build')) {
  const [inputs] = await Promise.all([bundle(join(out, 'library')), declare(join(out, 'types'))]);
  return inputs;
}

/** The entries share chunks, so that a class, and `instanceof` on it, is the same through each of them. */
async function bundle(outdir) {
  const { metafile } = await esbuild.build({
    entryPoints: Object.fromEntries(ENTRIES.map((entry) => [entry, `lib/${entry}.ts`])),
    absWorkingDir: root,
    outdir,
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'es2023',
    mainFields: ['module', 'main'],
    external: Object.keys(peerDependencies),
    legalComments: 'none',
    metafile: true,
    logLevel: 'warning',
    plugins: [builtinsForCommonJs],
  });
  return Object.keys(metafile.inputs).filter((input) => !input.startsWith('builtin:'));
}

/**
 * An ES module has no `require`, which the Redis client calls for Node's modules. The usual banner that defines one
 * would put a Node import into every chunk, those of the main entry included.
 * @type {esbuild.Plugin}
 */
const builtinsForCommonJs = {
  name: 'builtins-for-commonjs',
  setup(build) {
    build.onResolve({ filter: /^[a-z]/ }, ({ kind, path }) =>
      kind === 'require-call' && isBuiltin(path) ? { path, namespace: 'builtin' } : undefined,
    );
    build.onLoad({ filter: /^/, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule(${JSON.stringify(path)});`,
    }));
  },
};

/** Publishes only the declarations that the entries reach: the others import libraries that users do not have. */
async function declare(outdir) {
  const emitted = mkdtempSync(join(tmpdir(), 'trc-types-'));
  try {
    const tsc = join(root, 'node_modules/typescript/bin/tsc');
    const flags = ['--noCheck', '--declaration', '--emitDeclarationOnly', '--outDir', emitted];
    await promisify(execFile)(process.execPath, [tsc, ...flags], { cwd: root });

    const reached = new Set(ENTRIES.map((entry) => join(entry)));
    for (const name of reached) {
      const text = readFileSync(join(emitted, `${name}.d.ts`), 'utf8').replace(
        /(?<=['"])(\.[\w./-]+)\.ts\b/g,
        (_, path) => {
          reached.add(join(dirname(name), path));
          return `${path}.js`;
        },
      );
      const target = join(outdir, `${name}.d.ts`);
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(target, text);
    }
  } finally {
    rmSync(emitted, { recursive: true, force: true });
  }
}
