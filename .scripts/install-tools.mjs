import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** The JSON in a file of the project, or nothing if there is no such file. */
export function readJson(path) {
  const file = join(root, path);
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
}

/** Installs the locked development packages unless they are there. npm's output goes to stderr. */
export function installTools() {
  const { packages } = readJson('package-lock.json');
  const isAsLocked = (path) => readJson(`${path}/package.json`)?.version === packages[path].version;
  if (Object.keys(packages[''].devDependencies).every((name) => isAsLocked(`node_modules/${name}`))) return;

  // npm hands its own flags down to scripts, so those of a global install or a dry run must be undone.
  const local = ['--global=false', '--location=project', '--prefix', root, '--dry-run=false'];
  const args = ['ci', ...local, '--include=dev', '--include=optional', '--ignore-scripts', '--no-audit', '--no-fund'];
  // Some packages of the tests ask for a newer Node, and npm would warn of each.
  args.push('--loglevel=error');
  const npm = process.env.npm_execpath;
  execFileSync(npm ? process.execPath : 'npm', npm ? [npm, ...args] : args, { stdio: ['ignore', 2, 2] });
}
