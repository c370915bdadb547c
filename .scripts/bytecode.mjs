import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';

/** The bundles that a tool call waits for and that are large enough to gain. */
const BUNDLES = [
  'cli-commands-compress',
  'cli-commands-run',
  'cli-commands-pack',
  'hosts-hook-result',
  'hosts-hook-capture',
  'store-disk-index',
];

/**
 * Saves each bundle's source and bytecode for `lib/cli/cached-entry.ts`, and leaves in its place a module that calls that.
 * @param {string} folder holds the bundles
 */
export function saveBytecode(folder) {
  for (const name of BUNDLES) {
    const bundle = join(folder, `${name}.cjs`);
    const source = `(function (module, exports, require, __dirname) {${escaped(readFileSync(bundle, 'utf8'))}\n})`;
    // V8 compiles a function at its first call, so without this the cache would hold next to nothing.
    setFlagsFromString('--no-lazy');
    const script = new Script(source, { filename: `${name}.source` });
    setFlagsFromString('--lazy');
    writeFileSync(join(folder, `${name}.${process.version}-${process.arch}`), script.createCachedData());
    writeFileSync(join(folder, `${name}.source`), source);
    writeFileSync(bundle, `require('./cached.cjs').loadCached('${name}', module, require);\n`);
  }
}

/**
 * esbuild escapes all but the characters in regular expressions. ASCII source is read without decoding.
 * @param {string} code
 */
const escaped = (code) =>
  code.replace(/[^\0-\x7f]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
