// `npm run test:hosts [HOST…]`: installs the pinned hosts, then runs `checks.ts` in a network namespace of its own.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { root, scratch } from '../../support/cli.ts';
import { drivers } from './drivers.ts';

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(drivers);
const folder = resolve(process.env.TEST_HOSTS_FOLDER || join(root, 'node_modules/.cache/hosts'));

function run(program, args, options) {
  const { status, error } = spawnSync(program, args, { stdio: 'inherit', ...options });
  if (error) console.error(`cannot run ${program}; this test needs Linux, with unshare and ip`);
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

const checks = [
  process.execPath,
  '--import',
  'tsx',
  '--test-reporter=spec',
  join(import.meta.dirname, 'checks.ts'),
  folder,
  ...names,
];
const namespaces = process.getuid() === 0 ? ['--net'] : ['--net', '--map-root-user'];
const env = { PATH: '/usr/sbin:/usr/bin:/sbin:/bin' };
run('unshare', [...namespaces, 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...checks], { cwd: root, env });
