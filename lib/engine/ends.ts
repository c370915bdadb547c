// What is shown of an input that the engine may not or cannot read: its ends, or the phrases in it.
import { present } from '../base/lists.ts';
import { counted, countLineEnds, startOf } from '../base/text.ts';
import type { Fitted, Frame } from './contract.ts';
import type { Ends } from './input/ends.ts';
import { append, type Line } from './input/lines.ts';
import { endOutsideCodes, startOutsideCodes, withoutCodes } from './input/terminal.ts';
import type { Header } from './page.ts';
import { LinePage } from './print/lines.ts';
import { type Plan, spend } from './select/spend.ts';
import { alarmIn } from './signals/grade.ts';

/** Enough for a fold marker, a source label and a line end. */
const FOLD_ROOM = 32;
/** Random bytes all but never give so many printable characters in a row. */
const READABLE = /[^\p{Cc}\ufffd]{20,}/gu;
const PHRASE_CHARS = 300;

/** The first and the last lines around a marked gap. An outer line that is too long is folded. */
export function fitEnds(ends: Ends, frame: Frame): Fitted {
  const header: Header = (tally, room) => frame.header({ ...tally, notes: ['head and tail only'] }, room);
  const headerRoom = header(
    { kept: `kept ${ends.lines} of ${ends.lines} lines`, selectors: 'lines' },
    frame.budget - 1,
  ).length;
  const half = Math.max(0, Math.floor((frame.budget - headerRoom) / 2) - 2 * FOLD_ROOM);
  const [head, tail] = [startOutsideCodes(ends.head, half).split('\n'), endOutsideCodes(ends.tail, half).split('\n')];
  // A line that is cut is shown only where its end has no whole one.
  const [first = '', last = ''] = [head[0], tail.at(-1)];
  const lines: Line[] = [];
  const shown = head.length > 1 ? head.slice(0, -1) : head;
  for (const [at, raw] of shown.entries())
    append(lines, at + 1, '', withoutCodes(raw), { after: at === 0 ? ends.firstLineChars - first.length : 0 });
  const headLines = lines.length;
  for (const [at, raw] of (tail.length > 1 ? tail.slice(1) : tail).entries()) {
    const number = ends.lines - Math.max(tail.length - 2, 0) + at;
    const cut = tail.length > 1 ? 0 : ends.lastLineChars - last.length;
    // What a part of the only line leaves out is counted from the end of the other part, as that is displayed.
    const before = number === 1 ? cut - first.length + withoutCodes(first).length : cut;
    if (number > headLines || (number === 1 && cut > first.length))
      append(lines, number, '', withoutCodes(raw), { before });
  }
  const offersOf = (some: readonly Line[]) => () => some.map((line) => ({ units: [line] }));
  return fitLines(lines, ends.lines, header, headerRoom, frame.budget, [
    { offers: offersOf(lines.slice(0, headLines)), reason: 'head', isUnbroken: true },
    { offers: offersOf(lines.slice(headLines).reverse()), reason: 'tail', isUnbroken: true },
  ]);
}

/** An exact start of the input, and then the header, which so stands where the cut is. */
export function fitStart(ends: Ends, frame: Frame): Fitted {
  const header = (chars: number, room: number): string =>
    frame.header({ kept: `kept the first ${chars} of ${ends.chars} chars`, notes: [], selectors: 'lines' }, room);
  const headerRoom = header(ends.chars, frame.budget - 1).length;
  const most = startOf(ends.head, frame.budget - headerRoom - 2);
  const start = most.slice(0, most.lastIndexOf('\n') + 1) || most;
  const wholeLines = start.endsWith('\n') || start === '' ? start : `${start}\n`;
  const kept = start === '' ? [] : [{ from: 1, to: countLineEnds(wholeLines), reason: 'head' }];
  return { text: `${wholeLines}${header(start.length, headerRoom)}\n`, kept, failuresLeftOut: 0 };
}

/** What can be read near the start and the end of data that is not text, such as the error that ended a download. */
export function fitNotText(sample: string, ends: Ends, bytes: number, frame: Frame): Fitted {
  const total = ends.lines;
  const first = sample.split('\n').slice(0, sample.length < ends.chars ? -1 : total);
  const last = ends.tail
    .split('\n')
    .slice(1)
    .reverse()
    .slice(0, total - first.length)
    .reverse();
  const lines: Line[] = [];
  for (const [at, raw] of first.entries()) addPhrase(lines, at + 1, withoutCodes(raw));
  for (const [at, raw] of last.entries()) addPhrase(lines, total - last.length + at + 1, withoutCodes(raw));

  const notes = ['not text', counted(bytes, 'byte')];
  const header: Header = ({ kept }, room) =>
    frame.header(
      { kept: lines.length > 0 ? `only what is readable, ${kept}` : 'nothing shown', notes, selectors: 'bytes' },
      room,
    );
  const headerRoom = header({ kept: `${total} lines, ${total} in part`, selectors: 'bytes' }, frame.budget - 1).length;
  const inOrder = present(
    ...lines.filter(({ text }) => alarmIn(text) >= 0).reverse(),
    ...lines.slice(-last.length || lines.length),
    ...lines,
  );
  return fitLines(lines, total, header, headerRoom, frame.budget, [
    { offers: () => inOrder.map((line) => ({ units: [line] })), reason: 'readable' },
  ]);
}

/** The most telling run of words in a line, if it has any. */
function addPhrase(lines: Line[], number: number, line: string): void {
  const runs = [...line.matchAll(READABLE)]
    .map(({ 0: run, index }) => ({ text: startOf(run, PHRASE_CHARS), before: index }))
    .filter(({ text }) => /\p{L}{3}\S* +\S*\p{L}{2}/u.test(text));
  const run = runs.findLast(({ text }) => alarmIn(text) >= 0) ?? runs[0];
  if (run)
    append(lines, number, '', run.text, { before: run.before, after: line.length - run.before - run.text.length });
}

function fitLines(
  lines: readonly Line[],
  totalLines: number,
  header: Header,
  headerRoom: number,
  budget: number,
  plan: Plan<Line, unknown>,
): Fitted {
  const page = new LinePage({ lines, totalLines }, { textOf: ({ whole }) => whole });
  const room = budget - headerRoom - page.emptyChars;
  if (room < 0 || lines.length === 0) return { text: page.printHeader(header, budget), kept: [], failuresLeftOut: 0 };
  const tree = { options: { errorLines: 0, checkTime() {} }, failures: [], needs: (line: Line) => [line] };
  return { ...page.print(header, headerRoom + spend(plan, tree, { page, budget, room })), failuresLeftOut: 0 };
}
