import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { buildCli } from './build-cli.mjs';
import { buildLibrary } from './build-library.mjs';
import { root } from './install-tools.mjs';

export async function build() {
  rmSync(join(root, '.build'), { recursive: true, force: true });
  await Promise.all([buildCli(), buildLibrary()]);
}
