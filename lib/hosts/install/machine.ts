import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { CompressorError, orNothing } from '../../base/errors.ts';
import { variableOf } from '../../base/option-names.ts';
import { PRODUCT } from '../../base/version.ts';
import { storeOptions } from '../../options/store.ts';
import { SERVER_FILE } from '../common/commands.ts';
import { HOOK_FILE } from '../common/contract.ts';
import type { Machine, Scope } from '../common/setup.ts';
import { listFolder, readText } from './files.ts';

/** The folders in which npx, pnpm dlx, yarn dlx and bunx keep a package for a while. */
const RUNNER_CACHE = /[\\/](?:_npx|dlx|dlx-\d+|bunx-[^\\/]+)[\\/]/;
/** fnm removes its link to Node when the shell that made it ends. */
const TEMPORARY_LINK = /fnm_multishells/;

/**
 * The installed package, whose `.build/cli` this code runs from. pnpm and Bun keep a package in a folder that has its
 * version in its name, and only a link to it outlives an upgrade. That link is in a `node_modules` further up or, in
 * newer pnpm, on the path by which we were started.
 */
function packageFolder(): string {
  const real = resolve(import.meta.dirname, '../..');
  let stable = real;
  for (let folder = dirname(real); folder !== dirname(folder); folder = dirname(folder)) {
    const link = join(folder, 'node_modules', PRODUCT);
    if (realPath(link) === real) stable = link;
  }
  const started = resolve(process.argv[1] ?? '', '../..');
  const isLink = started.endsWith(join('node_modules', PRODUCT)) && realPath(started) === real;
  return stable === real && isLink && !TEMPORARY_LINK.test(started) ? started : stable;
}

const realPath = (path: string): string => orNothing(() => realpathSync(path)) ?? path;

export function findOnPath(program: string): string[] {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, program)).filter((file) => existsSync(file));
}

/** Node's own path often holds its version. A link to it on the PATH outlives an upgrade. */
function stableNode(): string {
  const isThisNode = (file: string): boolean => !TEMPORARY_LINK.test(file) && realpathSync(file) === process.execPath;
  return findOnPath('node').find(isThisNode) ?? process.execPath;
}

export function assertLastingCopy(): void {
  if (!RUNNER_CACHE.test(packageFolder())) return;
  const remedy = `install ${PRODUCT} for good, with npm install -g, and run its "trc install"`;
  throw new CompressorError('BAD_FILE', `this copy is in the cache of npx or its like, and will vanish; ${remedy}`);
}

export function readPlugin(name: string): string {
  const plugin = readText(join(packageFolder(), '.build', 'plugins', name));
  if (plugin === undefined) throw new CompressorError('BAD_FILE', `the package lacks ${name}; install it again`);
  return plugin;
}

export function describeMachine(scope: Scope): Machine {
  const node = stableNode();
  const settings = ['home', 'store', 'key', 'secrets', ...Object.keys(storeOptions)];
  return {
    scope,
    home: homedir(),
    project: process.cwd(),
    env: process.env,
    isWindows: process.platform === 'win32',
    hook: [node, join(packageFolder(), '.build', 'cli', HOOK_FILE)],
    server: [node, join(packageFolder(), 'bin', SERVER_FILE), 'mcp'],
    storeVariables: [...settings.map(variableOf), 'XDG_CONFIG_HOME', 'XDG_DATA_HOME'],
    path: resolve,
    realPath,
    list: listFolder,
    read: readText,
  };
}
