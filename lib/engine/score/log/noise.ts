// The lines of a log that are not worth room, whatever their score.
import { memoized } from '../../../base/memo.ts';
import type { Log } from '../../read/log/index.ts';
import { type LogLine, linesBelow } from '../../read/log/line.ts';
import { isInFailedStep, isStrong } from '../../read/log/run.ts';
import { LIBRARY_CODE, PROGRESS } from '../../signals/vocabulary.ts';

const MAX_REMARKS = 40;
const DOCSTRING = /^ {4,}r?("""|''')/;

export const unwantedOf = memoized(
  (log: Log): ReadonlySet<LogLine> => new Set([...limitedRemarksOf(log), ...quotedDocstringsOf(log)]),
);

/** It is no passed test, progress, harmless error or repeat, and belongs to the part of the run that failed. */
export function isOrdinary(line: LogLine, { run, owners, standings }: Log): boolean {
  const { kind, role } = line.template;
  if (kind === 'blank' || kind === 'pass' || role || line.isScript || !isInFailedStep(line, run)) return false;
  const owner = owners[line.index];
  const standing = owner && standings.get(owner);
  return standing !== 'harmless' && standing !== 'repeat' && !PROGRESS.test(line.body);
}

/** The opening and closing remarks, where `--head-lines` or `--tail-lines` says how many of them are wanted. */
function limitedRemarksOf({ lines, options, run }: Log): LogLine[] {
  const endsRemarks = (line: LogLine): boolean =>
    run.isRoutine(line) || line.template.grade > 0 || line.template.kind === 'pass';
  const remarks = (edge: readonly LogLine[]): LogLine[] => edge.slice(0, Math.max(0, edge.findIndex(endsRemarks)));
  return [
    ...(options.headLines === undefined ? [] : remarks(lines.slice(0, MAX_REMARKS))),
    ...(options.tailLines === undefined ? [] : remarks(lines.slice(-MAX_REMARKS).reverse())),
  ];
}

/** A traceback may quote whole functions. Past its first line, a docstring tells nothing of the failure. */
function quotedDocstringsOf({ standings }: Log): LogLine[] {
  const quoted = [...standings.keys()].flatMap(({ block }) => block.lines);
  return quoted.flatMap((line) => {
    const quotes = DOCSTRING.exec(line.body)?.[1];
    if (!quotes || !line.above?.body.trimEnd().endsWith(':') || line.body.split(quotes).length > 2) return [];
    const rest: LogLine[] = [];
    for (let next = line.below; next && /^(?:\s|$)/.test(next.body); next = next.below) {
      rest.push(next);
      if (next.body.includes(quotes)) break;
    }
    return rest;
  });
}

/** A library's frame, with the function that is named over it and the code that is quoted under it. */
export function isLibraryFrame(line: LogLine): boolean {
  // The code right before an exception is where it went wrong, in a library too.
  if (line.parent?.template.kind === 'frame' && linesBelow(line, 2).some((next) => isStrong(next) && !next.parent))
    return false;
  const frames = [line, line.parent, line.below?.parent === line && line.template.grade === 0 ? line.below : undefined];
  return frames.some((frame) => frame?.template.kind === 'frame' && LIBRARY_CODE.test(frame.text));
}
