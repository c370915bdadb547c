import { NUL_RUN } from '../input/terminal.ts';

const WINDOW_CHARS = 4096;
const MOST_WINDOWS = 16;
/** Control characters that no terminal program prints. Bell, backspace, form feed, shifts and escape are printed. */
const NEVER_PRINTED = /[\0-\x06\x10-\x1a\x1c-\x1f]/g;

/** Whether at least half of a sample is text, whatever its encoding, with its ASCII readable as it is. */
export function isText(sample: string): boolean {
  const content = sample.includes('\0') ? sample.replace(NUL_RUN, '') : sample;
  const step = Math.max(WINDOW_CHARS, Math.ceil(content.length / MOST_WINDOWS));
  let votes = 0;
  for (let at = 0; at < content.length; at += step) {
    const window = content.slice(at, at + WINDOW_CHARS);
    votes += readsAsText(window) ? window.length : -window.length;
  }
  return votes >= 0;
}

/** Compressed data and programs hold many control characters. Text in GBK or Latin-1 holds none. */
function readsAsText(window: string): boolean {
  const controls = window.match(NEVER_PRINTED)?.length ?? 0;
  if (controls <= 0.005 * window.length) return true;
  const undecoded = window.match(/\ufffd/g)?.length ?? 0;
  return 3 * controls + undecoded <= 0.4 * window.length;
}

/** Whether it has no part that the patterns for secrets cannot read. */
export function isAllText(sample: string): boolean {
  return sample.search(NEVER_PRINTED) < 0 || sample.replace(NUL_RUN, '').search(NEVER_PRINTED) < 0;
}
