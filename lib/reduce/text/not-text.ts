import { counted, startOf } from '../../base/text.ts';
import type { Fitted, Frame } from '../contract.ts';
import { alarmIn } from '../signals/grade.ts';
import type { Ends } from './ends.ts';
import { foldMarker, gapMarker, labelFor } from './markers.ts';
import { NUL_RUN, withoutCodes } from './terminal.ts';

const WINDOW_CHARS = 4096;
const MOST_WINDOWS = 16;
/** Control characters that no terminal program prints. Bell, backspace, form feed, shifts and escape are printed. */
const NEVER_PRINTED = /[\0-\x06\x10-\x1a\x1c-\x1f]/g;
const UTF16_ASCII = /(?:[ -~]\0){8}/;
/** Random bytes all but never give so many printable characters in a row. */
const READABLE = /[^\p{Cc}\ufffd]{20,}/gu;
const SHOWN_CHARS = 300;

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

/** Compressed data, programs and UTF-16 hold many control characters. Text in GBK or Latin-1 holds none. */
function readsAsText(window: string): boolean {
  const controls = window.match(NEVER_PRINTED)?.length ?? 0;
  if (controls <= 0.005 * window.length) return true;
  const undecoded = window.match(/\ufffd/g)?.length ?? 0;
  return 3 * controls + undecoded <= 0.4 * window.length;
}

/** Whether a text holds ASCII written as UTF-16, in which no pattern of ours can match. */
export function holdsUtf16(text: string): boolean {
  return text.includes('\0') && UTF16_ASCII.test(text);
}

interface Phrase {
  readonly number: number;
  readonly shown: string;
  readonly isAlarm: boolean;
}

/** What can be read near the start and the end of data that is not text, such as the error that ended a download. */
export function fitNotText(sample: string, ends: Ends, bytes: number, frame: Frame): Fitted {
  const total = ends.lines;
  const guess = /^\ufffd\ufffd(?:[^\0]\0|\0[^\0])|^\0?(?:[^\0]\0){8}/.test(sample) ? ' (UTF-16?)' : '';
  const notes = [`not UTF-8 text${guess}`, counted(bytes, 'byte')];
  const header = (count: number, room: number): string => {
    const kept = count > 0 ? `readable parts of ${count} of ${counted(total, 'line')}` : 'nothing shown';
    return frame.header({ kept, notes, selectors: 'bytes' }, room);
  };
  const headerRoom = header(total, frame.budget - 1).length;

  const first = sample.split('\n').slice(0, sample.length < ends.chars ? -1 : total);
  const last = ends.lastLines().slice(0, total - first.length);
  const phrases = [
    ...last.flatMap((line, back) => phraseIn(line, total - back)),
    ...first.flatMap((line, index) => phraseIn(line, index + 1)),
  ];
  const gapChars = gapMarker(total - 1, total).length + 1;
  let room = frame.budget - headerRoom - 1 - gapChars;
  const chosen = phrases
    .sort((a, b) => Number(b.isAlarm) - Number(a.isAlarm))
    .filter(({ shown }) => {
      const cost = shown.length + 1 + gapChars;
      if (cost > room) return false;
      room -= cost;
      return true;
    })
    .sort((a, b) => a.number - b.number);
  if (chosen.length === 0) return { text: `${header(0, frame.budget - 1)}\n`, kept: [], failuresLeftOut: 0 };

  const lines = [header(chosen.length, headerRoom)];
  let reached = 0;
  for (const { number, shown } of chosen) {
    if (number > reached + 1) lines.push(gapMarker(reached + 1, number - 1));
    lines.push(shown);
    reached = number;
  }
  if (reached < total) lines.push(gapMarker(reached + 1, total));
  const kept = chosen.map(({ number }) => ({ from: number, to: number, reason: 'readable' }));
  return { text: `${lines.join('\n')}\n`, kept, failuresLeftOut: 0 };
}

/** The most telling run of words in a line, with markers for the rest of the line. */
function phraseIn(raw: string, number: number): Phrase[] {
  const line = withoutCodes(raw);
  const runs = [...line.matchAll(READABLE)].filter(([run]) =>
    /\p{L}{3}\S* +\S*\p{L}{2}/u.test(startOf(run, SHOWN_CHARS)),
  );
  const alarm = runs.findLast(([run]) => alarmIn(startOf(run, SHOWN_CHARS)) >= 0);
  const run = alarm ?? runs[0];
  if (!run) return [];
  const text = startOf(run[0], SHOWN_CHARS);
  const marker = (chars: number): string => (chars > 0 ? foldMarker(chars) : '');
  const shown = (marker(run.index) || labelFor(text)) + text + marker(line.length - run.index - text.length);
  return [{ number, shown, isAlarm: alarm !== undefined }];
}
