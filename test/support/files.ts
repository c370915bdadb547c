import { cpSync, lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { root } from './cli.ts';

/** Writes a text, bytes, or a value as JSON, and makes the folders on the way. */
export function put(file, content, options) {
  mkdirSync(dirname(file), { recursive: true });
  const isRaw = typeof content === 'string' || content instanceof Uint8Array;
  writeFileSync(file, isRaw ? content : `${JSON.stringify(content, null, 2)}\n`, options);
  return file;
}

/** Everything under a folder, to compare before and after. */
export function snapshot(folder) {
  const describe = (path) => {
    const stats = lstatSync(path);
    if (stats.isSymbolicLink()) return `link to ${readlinkSync(path)}`;
    return stats.isDirectory() ? 'folder' : `${stats.mode.toString(8)} ${readFileSync(path, 'latin1')}`;
  };
  return Object.fromEntries(
    readdirSync(folder, { recursive: true }).map((name) => [name, describe(join(folder, name))]),
  );
}

/** Copies the built command line to `folder`, as a package manager would, and returns its bin. */
export function copyPackage(folder) {
  for (const part of ['package.json', 'bin', '.build/cli', '.build/plugins']) {
    cpSync(join(root, part), join(folder, part), { recursive: true });
  }
  return join(folder, 'bin/tool-result-compressor.mjs');
}
