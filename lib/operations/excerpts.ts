import type { LineTest } from '../engine/contract.ts';
import { reduceText } from '../engine/reduce.ts';
import { describe, type ReportedFailure } from '../engine/reports/failure.ts';
import { reportedFailures } from '../engine/reports/index.ts';
import type { CompressSettings } from '../options/compress.ts';
import type { CheckedSection } from '../pack/document.ts';
import type { SummaryOptions } from '../pack/pack.ts';
import type { Excerpt } from '../pack/select.ts';
import { maskText } from './keep.ts';

/** Of each failure in the excerpt of a report. */
const LISTED_CHARS = 200;
/** A shorter line, such as a lone brace, says too little to be taken for the one above. */
const LEAST_REPEATED_CHARS = 8;
const COMPARED_CHARS = 20;

type ExcerptWithin = (room: number) => Excerpt;

/** Gives `pack` its excerpts. Each section is read once, however often a search for tokens asks for a summary. */
export function excerpterFor(secrets: CompressSettings['secrets'] = 'mask'): SummaryOptions['excerpterFor'] {
  const known = new Map<CheckedSection, ExcerptWithin>();
  return (largestBudget, checkTime) => (part) => {
    checkTime();
    const within = known.get(part) ?? excerptsOf(part, secrets !== 'keep', { largestBudget, checkTime });
    known.set(part, within);
    return within;
  };
}

function excerptsOf(
  { section, result }: CheckedSection,
  isMasking: boolean,
  options: { largestBudget: number; checkTime(): void },
): ExcerptWithin {
  const { text, masks } = maskText(section.text ?? '', isMasking);
  const above = result.parts.flatMap((part) => (part.section.kind === 'failure' && part.section.text) || []).join('\n');

  const [top, ...others] = (above && reportedFailures(text)) || [];
  if (top && above.includes(describe(top, LISTED_CHARS).slice(0, COMPARED_CHARS))) {
    return (room) => ({ ...listOf(others, room), masks });
  }
  // Without one of its values a JSON record would say something else, so only lines are left out.
  const isJson = /^\s*(?:\{|\[\s*[{["])/.test(text);
  const reduction = reduceText(text, { ...options, drop: above && !isJson ? [firstOfEachLineIn(above)] : [] });
  return (room) => {
    const fitted = reduction.fit({ budget: room, header: () => '' });
    return { text: fitted.kept.length > 0 ? fitted.text : '', failuresLeftOut: fitted.failuresLeftOut, masks };
  };
}

/** Cut as text, a report would be mostly syntax and what passed, so its excerpt is the list of its other failures. */
function listOf(failures: readonly ReportedFailure[], room: number): Omit<Excerpt, 'masks'> {
  let text = '';
  let shown = 0;
  for (const failure of failures) {
    const entry = `${describe(failure, LISTED_CHARS)}\n`;
    if (text.length + entry.length > room) break;
    text += entry;
    shown += 1;
  }
  return { text, failuresLeftOut: failures.length - shown };
}

/** Finds each line of a failure once. A later line with the same text belongs to another failure. */
function firstOfEachLineIn(failure: string): LineTest {
  const starts = failure
    .split('\n')
    .map((line) => line.replace(/^\[source\] |\[…\d+ chars\].*| \[(?:exit |\d+ more).{0,60}\]$/g, '').trim());
  const unseen = starts.filter((start) => start.length >= LEAST_REPEATED_CHARS);
  return (line) => {
    const at = unseen.findIndex((start) => line.includes(start));
    if (at < 0) return undefined;
    unseen.splice(at, 1);
    return { start: 0, end: line.length };
  };
}
