import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { PRODUCT } from '../base/version.ts';

export interface Folders {
  /** Holds `config.json` and the key. */
  readonly config: string;
  /** Holds what the program writes: the store, statistics, backups. */
  readonly data: string;
}

/**
 * The platform's usual folders, or `TRC_HOME` for everything. They are those of the `env-paths` library, whose loading
 * took a tenth of the hook's own time at every tool call.
 */
export function findFolders(): Folders {
  const { env, platform } = process;
  if (env.TRC_HOME) return { config: resolve(env.TRC_HOME), data: resolve(env.TRC_HOME) };
  // The XDG rules call a relative path invalid; following one would scatter state over every working folder.
  const under = (moved: string | undefined, usual: string): string =>
    join(moved && isAbsolute(moved) ? moved : join(homedir(), usual), PRODUCT);

  if (platform === 'darwin') {
    return { config: under(undefined, 'Library/Preferences'), data: under(undefined, 'Library/Application Support') };
  }
  if (platform === 'win32') {
    const [roaming, local] = [under(env.APPDATA, 'AppData/Roaming'), under(env.LOCALAPPDATA, 'AppData/Local')];
    return { config: join(roaming, 'Config'), data: join(local, 'Data') };
  }
  return { config: under(env.XDG_CONFIG_HOME, '.config'), data: under(env.XDG_DATA_HOME, '.local/share') };
}
