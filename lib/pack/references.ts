import { isOneSafeLine } from './escape.ts';

const SOURCE_HASH = /^[a-z0-9][\w-]{0,31}:[0-9a-f]{8,128}$/i;
/** From the root, a home folder, a drive or a URL scheme. A leading space could hide any of them. */
const NOT_RELATIVE = /^(?:[\s/\\~]|[a-z][a-z0-9+.-]*:)/i;
/** A `..` step, also as a URL would spell it. */
const STEPS_UP = /(?:^|[/\\]|%2f|%5c)(?:\.|%2e){2} *(?:$|[/\\]|%2f|%5c)/i;

export function isSourceHash(hash: string): boolean {
  return SOURCE_HASH.test(hash);
}

/** We never follow a pointer, but the summary's reader may, so it must not lead out of their folder. */
export function isPointer(pointer: string): boolean {
  return pointer !== '' && isOneSafeLine(pointer) && !NOT_RELATIVE.test(pointer) && !STEPS_UP.test(pointer);
}
