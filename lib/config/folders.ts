import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { PRODUCT } from '../base/version.ts';

export interface Folders {
  /** Holds `config.json` and the key. */
  readonly config: string;
  /** Holds what the program writes: the store, statistics, backups. */
  readonly data: string;
}

/** The platform's usual folders, or `TRC_HOME` for everything. */
export function findFolders(): Folders {
  const home = process.env.TRC_HOME;
  if (home) return { config: resolve(home), data: resolve(home) };
  const { config, data } = envPaths(PRODUCT, { suffix: '' });
  // The XDG rules call a relative path invalid; following one would scatter state over every working folder.
  return {
    config: isAbsolute(config) ? config : join(homedir(), '.config', PRODUCT),
    data: isAbsolute(data) ? data : join(homedir(), '.local', 'share', PRODUCT),
  };
}
