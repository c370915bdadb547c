// Small notes on disk through which the hooks of one session agree on who gives the index, and when.
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { orNothing, systemCodeOf } from '../../base/errors.ts';
import { findFolders } from '../../config/folders.ts';
import { HOST_TIMEOUT_SECONDS } from '../common/commands.ts';

/** A claim outlasts the other hooks of its event. A debt waits for a session that is resumed days later. */
const LIFE_MS = { claim: HOST_TIMEOUT_SECONDS * 1000, debt: 7 * 24 * 3600 * 1000 };
type Kind = keyof typeof LIFE_MS;

/** A transcript in which a compaction ends somewhere after the byte `from`. */
export interface Debt {
  readonly file: string;
  readonly from: number;
}

const fileOf = (kind: Kind, key: string): string =>
  join(findFolders().data, 'compactions', kind, key.replace(/[^\w-]/g, '_'));

function write(kind: Kind, key: string, text: string, flag: 'w' | 'wx'): void {
  const file = fileOf(kind, key);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  for (const other of readdirSync(dirname(file)).map((name) => join(dirname(file), name))) {
    const stats = lstatSync(other, { throwIfNoEntry: false });
    if (stats && Date.now() - stats.mtimeMs > LIFE_MS[kind]) rmSync(other, { force: true });
  }
  writeFileSync(file, text, { mode: 0o600, flag });
}

/** With hooks in both scopes, the first to ask gives the index. If no note can be written, two are better than none. */
export function isFirstToGive(hashOfIndex: string): boolean {
  try {
    write('claim', hashOfIndex, '', 'wx');
    return true;
  } catch (error) {
    return systemCodeOf(error) !== 'EEXIST' || !existsSync(fileOf('claim', hashOfIndex));
  }
}

export function oweIndex(session: string, file: string): void {
  const debt: Debt = { file, from: statSync(file, { throwIfNoEntry: false })?.size ?? 0 };
  write('debt', session, JSON.stringify(debt), 'w');
}

export const debtOf = (session: string): Debt | undefined =>
  orNothing(() => JSON.parse(readFileSync(fileOf('debt', session), 'utf8')));

/** Of hooks that run at once, only one gets true. */
export function takeDebt(session: string): boolean {
  return orNothing(() => unlinkSync(fileOf('debt', session)) ?? true) === true;
}
