import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as esbuild from 'esbuild';
import { root } from './install-tools.mjs';

/**
 * Bundles each test file with the sources that it imports. A TypeScript loader would do that work again in every
 * test process, at half a second each.
 * @param {string[]} files relative to the project
 * @param {string} outdir a folder inside the project, from where the bundles find its packages
 * @returns {Promise<string[]>} the bundles
 */
export async function bundleTests(files, outdir) {
  await esbuild.build({
    entryPoints: files,
    absWorkingDir: root,
    outbase: root,
    outdir,
    bundle: true,
    packages: 'external',
    format: 'esm',
    platform: 'node',
    target: `node${process.versions.node}`,
    sourcemap: true,
    sourcesContent: false,
    logLevel: 'error',
    plugins: [sourceLocations],
  });
  return files.map((file) => join(outdir, file.replace(/\.ts$/, '.js')));
}

/**
 * Lets a bundled module find the files that lie beside its source.
 * @type {esbuild.Plugin}
 */
const sourceLocations = {
  name: 'source-locations',
  setup(build) {
    build.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const meta = { url: pathToFileURL(path).href, dirname: dirname(path), filename: path };
      const source = readFileSync(path, 'utf8');
      const contents = source.replace(/\bimport\.meta\.(url|dirname|filename)\b/g, (_, key) =>
        JSON.stringify(meta[key]),
      );
      return { contents, loader: 'ts' };
    });
  },
};
