import type { Clock } from '../base/clock.ts';
import type { Finding, Severity } from '../base/finding.ts';
import { flagOf } from '../base/option-names.ts';
import { counted } from '../base/text.ts';
import type { PackSettings } from '../options/pack.ts';
import type { PackRuleId, PackStatus } from './types.ts';

export type PackFinding = Finding<PackRuleId>;

interface Consequence {
  readonly severity: Severity;
  /** The best status that a report with this finding can have. */
  readonly status: PackStatus;
}

const INCOMPLETE: Consequence = { severity: 'error', status: 'incomplete' };
const FAIL: Consequence = { severity: 'error', status: 'fail' };
const WARNING: Consequence = { severity: 'warning', status: 'pass' };

export const CONSEQUENCES: Readonly<Record<PackRuleId, Consequence>> = {
  'budget-too-small-for-required': INCOMPLETE,
  'limit-exceeded': INCOMPLETE,
  'time-budget-exceeded': INCOMPLETE,
  'expected-result-missing': INCOMPLETE,
  'result-status-unknown': INCOMPLETE,
  'failure-reason-missing': INCOMPLETE,
  'section-text-missing': INCOMPLETE,
  'result-failed': FAIL,
  'no-results-declared': FAIL,
  'duplicate-result-id': FAIL,
  'retrieval-pointer-invalid': FAIL,
  'next-action-missing': WARNING,
  'duplicate-section-name': WARNING,
  'source-hash-malformed': WARNING,
  'section-omitted': { severity: 'info', status: 'pass' },
};

/** A finding gives a place in the document, and never any of its text. */
export function finding(ruleId: PackRuleId, pointer: string | null, message: string, suggestion?: string): PackFinding {
  const { severity } = CONSEQUENCES[ruleId];
  return { ruleId, severity, message, location: { file: null, pointer }, suggestion: suggestion ?? null };
}

export function packStatusOf(findings: readonly PackFinding[]): PackStatus {
  const worstFirst = ['incomplete', 'fail'] as const;
  return worstFirst.find((status) => findings.some(({ ruleId }) => CONSEQUENCES[ruleId].status === status)) ?? 'pass';
}

/** What each limit measures, and in which unit. */
const MEASURES = {
  maxDocumentBytes: ['the document', 'byte'],
  maxResults: ['the document', 'result'],
  maxSectionsPerResult: ['a result', 'section'],
  maxSectionChars: ['a section', 'character'],
} as const;
type LimitName = keyof typeof MEASURES;

interface Measured {
  readonly path: string | null;
  readonly size: number;
}

/** The worst place in a document for each limit on its parts, and how many results and sections it has. */
interface Extent {
  readonly worst: Readonly<Record<Exclude<LimitName, 'maxDocumentBytes'>, Measured>>;
  readonly items: number;
}

/** Measures a document that has not been checked, as checking one that is far over a limit would take minutes. */
export function extentOf(input: unknown): Extent {
  const results = listIn(input, 'results');
  let mostSections: Measured = { path: null, size: 0 };
  let longestText = mostSections;
  let items = results.length;
  for (const [at, result] of results.entries()) {
    const sections = listIn(result, 'sections');
    items += sections.length;
    if (sections.length > mostSections.size) mostSections = { path: `/results/${at}/sections`, size: sections.length };
    for (const [index, section] of sections.entries()) {
      const { text } = Object(section);
      if (typeof text !== 'string' || text.length <= longestText.size) continue;
      longestText = { path: `/results/${at}/sections/${index}/text`, size: text.length };
    }
  }
  const maxResults = { path: '/results', size: results.length };
  return { worst: { maxResults, maxSectionsPerResult: mostSections, maxSectionChars: longestText }, items };
}

function listIn(owner: unknown, key: string): readonly unknown[] {
  const value = Object(owner)[key];
  return Array.isArray(value) ? value : [];
}

/** One finding for each limit that is exceeded, at the worst place, so that its suggestion does for all. */
export function exceededLimits({ worst }: Extent, settings: PackSettings, documentBytes = 0): PackFinding[] {
  const places = Object.entries({ maxDocumentBytes: { path: null, size: documentBytes }, ...worst });
  return (places as [LimitName, Measured][])
    .filter(([limit, { size }]) => size > settings[limit])
    .map(([limit, place]) => limitExceeded(limit, settings[limit], place));
}

function limitExceeded(limit: LimitName, allowed: number, { path, size }: Measured): PackFinding {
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
