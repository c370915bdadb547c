import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../support/cli.ts';

export const PEER_VERSION = '0.8.5';

/** The folder of the tokenjuice package, which is installed on first use and is no dependency of ours. */
export function peerFolder() {
  const prefix = join(root, 'node_modules/.cache/peer');
  const folder = join(prefix, 'node_modules/tokenjuice');
  const install = ['install', '--silent', '--ignore-scripts', '--prefix', prefix, `tokenjuice@${PEER_VERSION}`];
  if (!existsSync(folder)) execFileSync('npm', install, { stdio: 'inherit' });
  return folder;
}
