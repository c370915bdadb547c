import type { Clock } from '../base/clock.ts';
import { flagOf } from '../base/option-names.ts';
import { counted } from '../base/text.ts';
import type { PackSettings } from '../options/pack.ts';
import { finding, type PackFinding } from './findings.ts';
import type { Call } from './outline.ts';

/** What each limit measures, and in which unit. */
const MEASURES = {
  maxDocumentBytes: ['the document', 'byte'],
  maxResults: ['the document', 'result'],
  maxSectionsPerResult: ['a result', 'section'],
  maxSectionChars: ['a section', 'character'],
} as const;
type Limit = keyof typeof MEASURES;

interface Measured {
  readonly path: string | null;
  readonly size: number;
}

/** One finding for each limit that is exceeded, at the worst place, so that its suggestion does for all. */
export function exceededLimits(calls: readonly Call[], documentBytes: number, settings: PackSettings): PackFinding[] {
  const check = (limit: Limit, places: readonly Measured[]): PackFinding[] => {
    const worst = places.reduce((a, b) => (b.size > a.size ? b : a), { path: null, size: 0 });
    return worst.size > settings[limit] ? [limitExceeded(limit, settings[limit], worst)] : [];
  };
  const sectionCounts = calls.map(({ path, parts }) => ({ path: `${path}/sections`, size: parts.length }));
  const textLengths = calls
    .flatMap(({ parts }) => parts.filter(({ section }) => (section.text?.length ?? 0) > settings.maxSectionChars))
    .map(({ path, section }) => ({ path: `${path}/text`, size: section.text?.length ?? 0 }));
  return [
    ...check('maxDocumentBytes', [{ path: null, size: documentBytes }]),
    ...check('maxResults', [{ path: '/results', size: calls.length }]),
    ...check('maxSectionsPerResult', sectionCounts),
    ...check('maxSectionChars', textLengths),
  ];
}

function limitExceeded(limit: Limit, allowed: number, { path, size }: Measured): PackFinding {
  const [subject, unit] = MEASURES[limit];
  const message = `${subject} has ${counted(size, unit)}, over the ${flagOf(limit)} limit of ${allowed}`;
  return finding('limit-exceeded', path, message, `use ${flagOf(limit)} ${size} or more`);
}

/** For a document that was not read. The size of one in a pipe is not known. */
export function documentTooLarge(allowed: number, size: number | undefined): PackFinding {
  if (size !== undefined) return limitExceeded('maxDocumentBytes', allowed, { path: null, size });
  const message = `the document is over the --max-document-bytes limit of ${allowed}, and was not read to its end`;
  return finding('limit-exceeded', null, message, `set --max-document-bytes to its size, at least ${allowed + 1}`);
}

export function budgetTooSmall(budgetChars: number, requiredChars: number): PackFinding {
  const message = `the required text needs ${requiredChars} characters, over the --budget-chars limit of ${budgetChars}`;
  return finding('budget-too-small-for-required', null, message, `use --budget-chars ${requiredChars} or more`);
}

export function timeIsUp(timeoutMs: number): PackFinding {
  const message = `packing did not end within the --timeout-ms limit of ${timeoutMs}`;
  return finding('time-budget-exceeded', null, message, `try --timeout-ms ${Math.max(2 * timeoutMs, 10_000)}`);
}

/** Starts the clock, and returns the test of whether the time has run out. A limit of 0 has at once. */
export function startTimer(clock: Clock, timeoutMs: number, spentMs = 0): () => boolean {
  const start = clock() - spentMs;
  return () => timeoutMs === 0 || clock() - start > timeoutMs;
}
