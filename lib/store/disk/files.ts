import {
  chmodSync,
  closeSync,
  fchmodSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  unlinkSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { systemCodeOf } from '../../base/errors.ts';

const FOLDER_MODE = 0o700;
const FILE_MODE = 0o600;

function unless<Value>(code: string, work: () => Value): Value | undefined {
  try {
    return work();
  } catch (error) {
    if (systemCodeOf(error) === code) return undefined;
    throw error;
  }
}

/** Other processes remove files at any moment, so a missing one is not an error. */
export const ifPresent = <Value>(work: () => Value): Value | undefined => unless('ENOENT', work);

export const unlessTaken = <Value>(work: () => Value): Value | undefined => unless('EEXIST', work);

/** Does `work`, which makes `path`, and first makes the folders above it if they turn out to be missing. */
export function inFolder<Value>(path: string, work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    if (systemCodeOf(error) !== 'ENOENT' || dirname(path) === path) throw error;
    makeFolder(dirname(path));
    return work();
  }
}

// The mode given at creation keeps others out from the start; chmod then restores any bits that the umask cleared.
function makeFolder(folder: string): void {
  unlessTaken(() => {
    inFolder(folder, () => mkdirSync(folder, FOLDER_MODE));
    chmodSync(folder, FOLDER_MODE);
  });
}

export function openPrivate(file: string, flags: 'wx+' | 'a'): number {
  const descriptor = inFolder(file, () => openSync(file, flags, FILE_MODE));
  try {
    fchmodSync(descriptor, FILE_MODE);
    return descriptor;
  } catch (error) {
    closeSync(descriptor);
    throw error;
  }
}

export function closing<Value>(descriptor: number, work: (descriptor: number) => Value): Value {
  try {
    return work(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export function writeNewFile(file: string, content: string): void {
  closing(openPrivate(file, 'wx+'), (descriptor) => writeFileSync(descriptor, content));
}

/**
 * Appends in one call, which the system keeps whole among other writers, and returns the file's size. The line feed in
 * front separates the record from an earlier one that a full disk cut short.
 */
export function appendRecord(file: string, record: string): number {
  return closing(openPrivate(file, 'a'), (descriptor) => {
    writeSync(descriptor, `\n${record}`);
    return fstatSync(descriptor).size;
  });
}

export function writeAt(descriptor: number, bytes: Uint8Array, offset: number): void {
  for (let at = 0; at < bytes.length; ) at += writeSync(descriptor, bytes, at, bytes.length - at, offset + at);
}

export function readAt(descriptor: number, offset: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(descriptor, bytes, 0, length, offset));
}

export const removeFile = (file: string): void => ifPresent(() => unlinkSync(file));

/** The regular files in a folder whose names match. */
export function filesIn(folder: string, ours: RegExp): string[] {
  const found = ifPresent(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return found.filter((item) => item.isFile() && ours.test(item.name)).map(({ name }) => name);
}
