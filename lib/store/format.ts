/** Every version of the format begins with this word, a space, its number and a line feed. */
export const FORMAT_NAME = 'trc-entry';
export const FORMAT_VERSION = 1;
export const SIGNATURE = `${FORMAT_NAME} ${FORMAT_VERSION}\n`;
/** Reading this many bytes is enough to find the version. */
export const MAX_SIGNATURE_BYTES = 16;

export const DIGEST_BYTES = 32;
export const TAG_BYTES = 16;
export const HEADER_BYTES = 100;
export const SEGMENT_BYTES = 262_144;
export const SEALED_SEGMENT_BYTES = SEGMENT_BYTES + TAG_BYTES;

export function isNewerFormat(start: Uint8Array): boolean {
  const [, name, version] = /^(\S+) (\d+)\n/.exec(String.fromCharCode(...start.subarray(0, MAX_SIGNATURE_BYTES))) ?? [];
  return name === FORMAT_NAME && Number(version) > FORMAT_VERSION;
}

export const segmentsOf = (size: number): number => Math.ceil(size / SEGMENT_BYTES);

export const entryLengthOf = (size: number): number => HEADER_BYTES + size + segmentsOf(size) * TAG_BYTES;

/** The size of the original in an entry of this length. */
export function originalSizeOf(length: number): number {
  const body = length - HEADER_BYTES;
  return Math.max(0, body - Math.ceil(body / SEALED_SEGMENT_BYTES) * TAG_BYTES);
}
