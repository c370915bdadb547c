// `npm run test:hosts -- [HOST…] [--only WORDS]`: installs the pinned hosts, then runs `checks.ts` in a network namespace of its own.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { root, scratch } from '../../support/cli.ts';
import { drivers } from './drivers.ts';

const { values, positionals } = parseArgs({ options: { only: { type: 'string' } }, allowPositionals: true });
const names = positionals.length > 0 ? positionals : Object.keys(drivers);
const folder = resolve(process.env.TEST_HOSTS_FOLDER || join(root, 'node_modules/.cache/hosts'));

function run(program, args, options) {
  const { status, error } = spawnSync(program, args, { stdio: 'inherit', ...options });
  if (error)
    console.error(
      `cannot run ${program}; this test needs Linux with unshare and ip, and for pi NEW_NODE or micromamba`,
    );
  if (status !== 0) process.exit(status ?? 1);
}

function isInstalled(pinned) {
  const [, name, version] = /^(.+)@(.+)$/.exec(pinned);
  const manifest = join(folder, 'node_modules', name, 'package.json');
  return existsSync(manifest) && JSON.parse(readFileSync(manifest, 'utf8')).version === version;
}

const unknown = names.find((name) => !Object.hasOwn(drivers, name));
if (unknown) throw new Error(`${unknown} is not one of ${Object.keys(drivers).join(', ')}`);
const missing = names.map((name) => drivers[name].package).filter((pinned) => !isInstalled(pinned));
if (missing.length > 0) {
  // The hosts' install scripts stay out of the user's home. `npm run` has named its own settings and cache in variables.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('XDG_')));
  const flags = ['--prefix', folder, '--save-exact', '--no-audit', '--no-fund'];
  run('npm', ['install', ...flags, ...missing], { env: { ...env, HOME: scratch() } });
}

/** pi needs Node 22.19. That is this Node, the one in `NEW_NODE`, or one from conda-forge. */
function newNode() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major > 22 || (major === 22 && minor >= 19)) return process.execPath;
  if (process.env.NEW_NODE) return resolve(process.env.NEW_NODE);
  const prefix = join(folder, 'new-node');
  if (!existsSync(join(prefix, 'bin/node'))) {
    run('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, '--channel', 'conda-forge', 'nodejs>=22.19']);
  }
  return join(prefix, 'bin/node');
}

const checks = [
  process.execPath,
  '--import',
  'tsx',
  '--test-reporter=spec',
  join(import.meta.dirname, 'checks.ts'),
  folder,
  values.only ?? '',
  ...names,
];
const namespaces = process.getuid() === 0 ? ['--net'] : ['--net', '--map-root-user'];
const needsNewNode = names.some((name) => drivers[name].needsNewNode);
const env = { PATH: '/usr/sbin:/usr/bin:/sbin:/bin', ...(needsNewNode && { NEW_NODE: newNode() }) };
run('unshare', [...namespaces, 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...checks], { cwd: root, env });
