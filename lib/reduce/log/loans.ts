import { LIBRARY_CODE, POINTED_SOURCE } from '../judge/vocabulary.ts';
import type { Line } from '../lines/line.ts';
import { WEIGHTS } from '../weights.ts';
import { follows, isStrong } from './blocks.ts';
import { isOwnPlace, isValue } from './core.ts';
import type { Failure, RunFacts } from './failures.ts';
import { isExitStatus } from './phases.ts';

/** A line, and the share of a kept failure's worth that it gets. Context so competes with further failures. */
export type Loan = readonly [line: Line, share: number];

const { loan: LOAN } = WEIGHTS;
const LEAST_SHARE = 0.03;
const ID_REACH = 40;

export function loansOf(failure: Failure, lines: readonly Line[], run: RunFacts): Loan[] {
  const { block, message } = failure;
  const [first = message, last = message] = [block.lines[0], block.lines.at(-1)];
  // A bare exit status explains nothing; the cause is in the lines that lead up to it, in whatever words.
  const isClosing = message.template.role === 'verdict' || isExitStatus(message);
  const [before, perLineBefore] = isClosing
    ? [LOAN.beforeVerdict, LOAN.perLineBeforeVerdict]
    : [LOAN.before, LOAN.perLineAway];
  return [
    ...bodyLoans(failure),
    ...frameLoans(failure),
    ...neighbourLoans(first, -1, before, perLineBefore, lines, run),
    ...neighbourLoans(last, 1, LOAN.after, LOAN.perLineAway, lines, run),
    ...sharedIdLoans(message, lines),
  ];
}

/** Further messages and values first; then the rest, fading with distance from the nearest message. */
export function bodyLoans({ block, message }: Failure): Loan[] {
  const loans: Loan[] = [];
  let distance = block.lines.indexOf(message);
  let values = 0;
  for (const line of block.lines) {
    const { kind } = line.template;
    if (kind === 'blank' || kind === 'frame' || line.parent?.template.kind === 'frame') continue;
    distance = line.index <= message.index ? block.lines.indexOf(message) - block.lines.indexOf(line) : distance + 1;
    const fade = LOAN.perBodyLine ** distance;
    if (isValue(line) || kind === 'detail') loans.push([line, LOAN.value * LOAN.perBodyLine ** values++]);
    else if (isStrong(line))
      loans.push([line, kind === 'opener' || /:\s*$/.test(line.text) ? LOAN.source : LOAN.message]);
    else if (kind === 'source')
      loans.push([line, (POINTED_SOURCE.test(line.text) ? LOAN.pointedSource : LOAN.source) * fade]);
    else if (line.index < message.index && kind === 'plain' && !isOwnPlace(line))
      loans.push([line, LOAN.source * fade]);
    else if (!LIBRARY_CODE.test(line.text)) loans.push([line, LOAN.body * fade]);
  }
  return loans;
}

/** In each trace the project's own frames, fading from the innermost. Library frames get nothing. */
export function frameLoans({ block }: Failure): Loan[] {
  const isInnermostLast = block.lines.some(({ template }) => template.kind === 'opener');
  const shares = new Map<Line, number>();
  let share = LOAN.ownFrame;
  for (const line of isInnermostLast ? block.lines.toReversed() : block.lines) {
    if (line.template.kind === 'frame') {
      if (!isOwnPlace(line)) continue;
      shares.set(line, share);
      share *= LOAN.perFrame;
    } else if (isStrong(line) || /:\s*$/.test(line.text)) share = LOAN.ownFrame;
  }
  // The code that a frame quotes. That of the innermost frame is where it went wrong, in a library too.
  const quoted = block.lines.flatMap((line): Loan[] => {
    const frame = line.parent;
    if (frame?.template.kind !== 'frame' || line.template.kind === 'frame' || line.template.kind === 'blank') return [];
    const isInnermost =
      frame === block.lines.findLast((own) => own.template.kind === 'frame' && own.index < (block.message?.index ?? 0));
    const frameShare = isInnermost ? LOAN.ownFrame : (shares.get(frame) ?? 0) * LOAN.perFrame;
    return [
      [
        line,
        line.template.kind === 'source' && !POINTED_SOURCE.test(line.text)
          ? Math.min(frameShare, LOAN.source)
          : frameShare,
      ],
    ];
  });
  return [...shares, ...quoted];
}

/** The lines next to a block in one direction, up to a passed test or the start of the step. */
export function neighbourLoans(
  from: Line,
  step: 1 | -1,
  first: number,
  perLine: number,
  lines: readonly Line[],
  run: RunFacts,
): Loan[] {
  const loans: Loan[] = [];
  for (let [line, share] = [from, first]; share > LEAST_SHARE; ) {
    const next = lines[line.index + step];
    if (!next || !(step === 1 ? follows(next, line) : follows(line, next))) break;
    line = next;
    const { kind, role } = line.template;
    if (kind === 'pass' || role === 'step' || (role === 'verdict' && step === 1)) break;
    if (kind === 'blank' || role) continue;
    const isRoutine = run.isRoutine(line) || LIBRARY_CODE.test(line.text);
    loans.push([line, isRoutine ? share * LOAN.routine : share]);
    share *= isRoutine ? perLine * perLine : perLine;
  }
  return loans;
}

/** Nearby lines that carry a request, job or order id of the message, which few others do. */
export function sharedIdLoans(message: Line, lines: readonly Line[]): Loan[] {
  const tokens = message.text.slice(0, 400).match(/[\w-]{5,64}/g) ?? [];
  const ids = tokens.filter((token) => /\d.*\d.*\d/.test(token) && !/^\d{4}-\d\d-\d\d/.test(token));
  if (ids.length === 0) return [];
  const near = lines.slice(Math.max(0, message.index - ID_REACH), message.index + ID_REACH);
  return ids.slice(0, 4).flatMap((id) => {
    const sharing = near.filter((line) => line !== message && line.text.includes(id));
    return sharing.length <= 3 ? sharing.map((line): Loan => [line, LOAN.sharedId]) : [];
  });
}
