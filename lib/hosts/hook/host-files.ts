import { constants } from 'node:fs';
import { type FileHandle, open, realpath } from 'node:fs/promises';
import { dirname } from 'node:path';
import { parsedOrNothing } from '../../base/json.ts';
import type { FullCopy, ToolResult, Transcript } from '../common/contract.ts';

/** The wanted line was written a moment ago; this leaves room for many parallel calls after it. */
const TRANSCRIPT_TAIL_BYTES = 4 * 2 ** 20;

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
    const [folder, allowed] = await Promise.all([realpath(dirname(file)), realpath(within)]).catch(() => []);
    if (folder === undefined || folder !== allowed) return undefined;
  }
  return openRegularFile(file);
}

export async function completeFromTranscript({ file, callId, complete }: Transcript): Promise<ToolResult | undefined> {
  const handle = await openRegularFile(file);
  if (!handle) return undefined;
  const start = Math.max(0, (await handle.stat()).size - TRANSCRIPT_TAIL_BYTES);
  let found: ToolResult | undefined;
  for await (const line of handle.readLines({ start })) {
    if (line.includes(callId)) found = complete(parsedOrNothing(line)) ?? found;
  }
  return found;
}
