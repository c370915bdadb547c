// A run beside a diff or a file read, as in `git diff; npm test`. Only the lines that are surely the run's are reduced.
import { sumOf } from '../base/lists.ts';
import { type Step, stepsOf } from './classify/command/steps.ts';
import { linesOfGitDiffs } from './classify/diff.ts';
import type { Around, Options, Reduction } from './contract.ts';
import { inputOfText } from './input/lines.ts';
import { labelFor } from './print/markers.ts';
import type { LogLine } from './read/log/line.ts';
import { readLogLines } from './read/log/lines.ts';
import { reduceLines } from './reduce.ts';
import { GRADE } from './signals/grade.ts';
import { anyOf } from './signals/patterns.ts';
import { PROGRESS, PROGRESS_DOTS } from './signals/vocabulary.ts';

/** Lines, counted from 0, from `from` up to but not including `to`. */
interface Stretch {
  readonly from: number;
  readonly to: number;
}

/** A shorter run is not worth a header. */
const LEAST_RUN_CHARS = 4000;
/** A run's border is sure where two of its own lines stand within `near` lines. It is looked for within `far`. */
const BORDER = { near: 8, far: 4000 };
/** What a file holds at its left edge. A run quotes code too, but indents it. */
const SOURCE_LINE = anyOf([
  /^(?:def|class|func|fn|function|export|import|const|package|impl|#include) /, // def main():
  /^(?:test|it|describe)\(/, // test('adds', () => {
  /^(?:```|##+ )/, // ## Usage
  /^\s*(?:`|""")[;,)]*\s*$|^\}\);?\s*$/, // });
]);
const RUN_START = anyOf([
  /^> \S+@\d\S* \S+/, // > shop@1.0.0 test
  /^=+ test session starts|^collected \d+ items/, // collected 12 items
]);

/**
 * Of a text that is protected for what a command prints, the run beside that, if there is one. `source` is the text
 * before it was masked, from which the protected lines are taken.
 */
export function reduceRun(
  masked: string,
  source: string,
  options: Options,
): (Around & { reduction: Reduction }) | undefined {
  const steps = stepsOf(options.command);
  const [lines, sourceLines] = [masked.split('\n'), source.split('\n')];
  const run = lines.length === sourceLines.length ? runAmong(lines, steps, options) : undefined;
  if (!run) return undefined;
  const around = {
    before: [...sourceLines.slice(0, run.from), ''].join('\n'),
    after: sourceLines.slice(run.to).join('\n'),
  };
  const text = lines.slice(run.from, run.to).join('\n') + (run.to < lines.length ? '\n' : '');
  const family = steps.includes('job') ? 'log' : undefined;
  const reduction = reduceLines(text, source.length, { ...options, command: undefined, family, around });
  return reduction.family === 'log' ? { ...around, reduction } : undefined;
}

function runAmong(lines: readonly string[], steps: readonly Step[], options: Options): Stretch | undefined {
  const printsRead = (some: readonly Step[]): boolean => some.includes('read');
  const isInDiff = linesOfGitDiffs(lines);
  const hasRead = printsRead(steps);
  const borders = lines.flatMap((line, at) => (isInDiff[at] || (hasRead && SOURCE_LINE.test(line)) ? [at] : []));
  const all = [-1, ...borders].map((border, at): Stretch => ({ from: border + 1, to: borders[at] ?? lines.length }));

  // The order of the steps tells at which end of the text a run stands. A file may quote a log.
  const [runsFirst, runsLast] = [isRun(steps[0]), isRun(steps.at(-1))];
  const possible =
    runsFirst || runsLast
      ? all.filter(({ from, to }) => (runsFirst && from === 0) || (runsLast && to === lines.length))
      : all;
  const charsOf = ({ from, to }: Stretch): number => sumOf(lines.slice(from, to), (line) => line.length + 1);
  const longest = possible.reduce((a, b) => (b.to - b.from > a.to - a.from ? b : a));

  // Git marks each line of a diff. Nothing shows where a file ends, so the run has to show where it starts.
  const [firstRun, lastRun] = [steps.findIndex(isRun), steps.findLastIndex(isRun)];
  let { from, to } = longest;
  if (printsRead(steps.slice(0, lastRun)))
    from += sureLinesIn(lines.slice(from, Math.min(to, from + BORDER.far)), options)[0] ?? to;
  if (printsRead(steps.slice(firstRun))) {
    const start = Math.max(from, to - BORDER.far);
    to = start + 1 + (sureLinesIn(lines.slice(start, to), options).at(-1) ?? -to);
  }
  // What is kept whole cannot be labelled as source, so none of it may look like a marker.
  const isForging = lines.some((line, at) => (at < from || at >= to) && labelFor(line) !== '');
  return from < to && !isForging && charsOf({ from, to }) >= LEAST_RUN_CHARS ? { from, to } : undefined;
}

const isRun = (step: Step | undefined): boolean => step === 'job' || step === 'program';

/** The places of the lines that only a run prints, where they do not stand alone. */
function sureLinesIn(texts: readonly string[], options: Options): number[] {
  const { lines } = readLogLines(inputOfText(texts.join('\n'), { ...options, drop: [] }));
  const places = lines.filter(isOfRun).map(({ number }) => number - 1);
  const isNear = (place: number, other = Infinity): boolean => Math.abs(other - place) <= BORDER.near;
  return places.filter((place, at) => isNear(place, places[at - 1]) || isNear(place, places[at + 1]));
}

function isOfRun({ text, template: { kind, grade, isPlaced, isLogged } }: LogLine): boolean {
  if (kind === 'pass' || kind === 'totals' || kind === 'title' || kind === 'opener' || isLogged) return true;
  return (
    (isPlaced && grade >= GRADE.warning) ||
    [RUN_START, PROGRESS_DOTS].some((form) => form.test(text)) ||
    (kind !== 'source' && PROGRESS.test(text))
  );
}
