import { constants, readdirSync, readFileSync } from 'node:fs';
import { type FileHandle, lstat, mkdir, open, readdir, realpath, rm, writeFile } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseCommented } from '../../base/commented-json.ts';
import { orNothing } from '../../base/errors.ts';
import { parsedOrNothing } from '../../base/json.ts';
import {
  type FullCopy,
  type Host,
  type IgnoredEvent,
  type ResultEvent,
  TEMPORARY_FOLDER,
  type Transcript,
} from '../common/contract.ts';

/** The wanted line was written a moment ago; this leaves room for many parallel calls after it. */
const TRANSCRIPT_TAIL_BYTES = 4 * 2 ** 20;

/** The host reads a reply file at once, unless it has to ask the user first. */
const REPLY_FILE_MS = 60 * 60 * 1000;

/** Opens a regular file. Nothing for a link, a pipe, a device or a file that is not there. */
export async function openRegularFile(
  file: string,
  access: number = constants.O_RDONLY,
): Promise<FileHandle | undefined> {
  const handle = await open(file, access | constants.O_NOFOLLOW | constants.O_NONBLOCK).catch(() => undefined);
  if (handle && (await handle.stat()).isFile()) return handle;
  await handle?.close();
  return undefined;
}

export async function openFullCopy({ file, within }: FullCopy): Promise<FileHandle | undefined> {
  if (within !== undefined) {
    const [folder, allowed] = await Promise.all([
      realpath(dirname(file)),
      realpath(within === TEMPORARY_FOLDER ? tmpdir() : within),
    ]).catch(() => []);
    if (folder === undefined || folder !== allowed) return undefined;
  }
  return openRegularFile(file);
}

export async function completeFromTranscript({
  file,
  needle,
  complete,
}: Transcript): Promise<ResultEvent | IgnoredEvent | undefined> {
  const handle = await openRegularFile(file);
  if (!handle) return undefined;
  const start = Math.max(0, (await handle.stat()).size - TRANSCRIPT_TAIL_BYTES);
  let found: ResultEvent | IgnoredEvent | undefined;
  for await (const line of handle.readLines({ start })) {
    if (line.includes(needle)) found = complete(parsedOrNothing(line)) ?? found;
  }
  return found;
}

/** Whether a replacement would drop what another hook adds to this tool's result. */
export function hasOtherHook({ otherHooks }: Host, tool: string, project: string): boolean {
  if (!otherHooks) return false;
  const list = (folder: string): string[] => orNothing(() => readdirSync(folder)) ?? [];
  const settings = otherHooks
    .files({ env: process.env, home: homedir(), project, list })
    .map((file) => orNothing(() => parseCommented(readFileSync(file, 'utf8'))));
  return otherHooks.runOn(tool, settings);
}

/** Writes a text for the host to read, and clears out those that it has long since read. Resolves to the path. */
export async function writeReplyFile(folder: string, content: string): Promise<string> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  for (const name of await readdir(folder)) {
    // Another hook may be clearing the folder too.
    const stats = await lstat(join(folder, name)).catch(() => undefined);
    if (stats?.isFile() && Date.now() - stats.mtimeMs > REPLY_FILE_MS) await rm(join(folder, name), { force: true });
  }
  const file = join(folder, `${Date.now()}-${process.pid}.txt`);
  await writeFile(file, content, { mode: 0o600, flag: 'wx' });
  return file;
}
