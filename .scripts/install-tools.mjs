import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** Installs the locked development packages unless they are there. npm's output goes to stderr. */
export function installTools() {
  if (existsSync(new URL('../node_modules/esbuild', import.meta.url))) return;
  // The location is spelt out because npm passes "global" down to scripts during a global install.
  const local = ['--global=false', '--location=project', '--prefix', root];
  const args = [process.env.npm_execpath, 'ci', ...local, '--include=dev', '--ignore-scripts'];
  execFileSync(process.execPath, args, { stdio: ['ignore', 2, 2] });
}
