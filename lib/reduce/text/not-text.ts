import { counted } from '../../base/text.ts';
import type { Fitted, Frame } from '../contract.ts';

const JUDGED_CHARS = 16_384;
/** Control characters that no terminal program prints. Bell, backspace, form feed, shifts and escape are printed. */
const NEVER_PRINTED = /[\0-\x06\x10-\x1a\x1c-\x1f]/g;

/** Text may hold some bytes of another encoding or a stray NUL; compressed data, programs and UTF-16 hold many. */
export function isText(sample: string): boolean {
  const start = sample.slice(0, JUDGED_CHARS);
  const controls = start.match(NEVER_PRINTED)?.length ?? 0;
  const undecoded = start.match(/\ufffd/g)?.length ?? 0;
  return 3 * controls + undecoded <= 0.4 * start.length;
}

export function fitNotText(sample: string, bytes: number, frame: Frame): Fitted {
  const guess = /^\ufffd\ufffd(?:[^\0]\0|\0[^\0])|^(?:[^\0]\0){8}/.test(sample) ? ' (UTF-16?)' : '';
  const notes = [`not UTF-8 text${guess}`, counted(bytes, 'byte')];
  const header = frame.header({ kept: 'nothing shown', notes, selectors: 'bytes' }, frame.budget - 1);
  return { text: `${header}\n`, kept: [], failuresLeftOut: 0 };
}
