// A build notes what it was made from and what it made. Content decides, as git and copying change files' times.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { readJson, root } from './install-tools.mjs';

export const BUILD = join(root, '.build');
export const STAMP = 'stamp.json';

/** The files at any depth in a folder, relative to it. */
export function filesIn(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map(({ parentPath, name }) => relative(folder, join(parentPath, name))).sort();
}

export function hashOfSources() {
  const code = ['lib', '.scripts'].flatMap((folder) => filesIn(join(root, folder)).map((file) => join(folder, file)));
  const hash = createHash('sha256');
  for (const path of [...code, 'package.json', 'package-lock.json', 'tsconfig.json']) {
    hash.update(`${path}\0`).update(readFileSync(join(root, path)));
  }
  return hash.digest('hex');
}

export function isBuildCurrent() {
  const stamp = readJson(`.build/${STAMP}`);
  return stamp?.sources === hashOfSources() && stamp.files.every((file) => existsSync(join(BUILD, file)));
}
