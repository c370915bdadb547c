import { canonicalize } from 'json-canonicalize';
import { toBytes } from '../base/bytes.ts';
import type { Clock } from '../base/clock.ts';
import { colourCode, ESCAPE } from '../base/colour.ts';
import { hashOf } from '../base/hash.ts';
import { once } from '../base/memo.ts';
import { quoted } from '../options/option.ts';
import type { PackSettings } from '../options/pack.ts';
import { type CheckedResult, type CheckedSection, outlineOf, parseDocument } from './document.ts';
import {
  budgetTooSmall,
  exceededLimits,
  extentOf,
  finding,
  type PackFinding,
  startTimer,
  timeIsUp,
} from './findings.ts';
import { FOLDINGS, type Folding, Layout } from './layout.ts';
import { groupOf, type StoredText } from './pieces.ts';
import { type Omission, omissionFinding, packedOf, packReportOf, type ReportParts } from './report.ts';
import { type Excerpter, inOrderOfRoom, select } from './select.ts';
import type { PackReport, SectionKind } from './types.ts';
import { SummaryWording } from './wording.ts';

/** What the edge that calls `pack` provides. */
export interface PackContext {
  readonly clock: Clock;
  /** A faster SHA-256 than the portable one. */
  readonly hash?: typeof hashOf;
  /** The size of the document as it was read. Otherwise its canonical form is measured. */
  readonly documentBytes?: number;
  /** The report is only a way to the text, so it may lack `inputHash`, which is a third of the work. */
  readonly isTextOnly?: boolean;
}

/** Over a limit, a document with more results and sections than this is refused unchecked, and so at once. */
const MOST_ITEMS_REVIEWED = 200_000;

/** A document that can be summarized many times, at any budget. */
export interface CheckedDocument extends ReportParts {
  readonly settings: PackSettings;
  readonly context: PackContext;
  /** It counts towards the time-out of each summary. */
  readonly checkingMs: number;
}

/** Throws `BAD_DOCUMENT` if the input is not a document. */
export function check(input: unknown, settings: PackSettings, context: PackContext): CheckedDocument {
  const start = context.clock();
  return { ...examine(input, settings, context), settings, context, checkingMs: context.clock() - start };
}

/** All that can be said of a document whatever the budget. Exceeded limits come first among the findings. */
function examine(input: unknown, settings: PackSettings, context: PackContext): ReportParts {
  const { hash = hashOf, documentBytes, isTextOnly } = context;
  const { budgetChars } = settings;
  const extent = extentOf(input);
  const tooMany = exceededLimits(extent, settings);
  if (tooMany.length > 0 && extent.items > MOST_ITEMS_REVIEWED) return { budgetChars, findings: tooMany };

  const document = parseDocument(input);
  const results = outlineOf(document, settings.expect);
  const canonical = isTextOnly && documentBytes !== undefined ? undefined : toBytes(canonicalize(document));
  const findings = [...exceededLimits(extent, settings, documentBytes ?? canonical?.length), ...review(results)];
  return { budgetChars, results, inputHash: canonical && hash(canonical), findings };
}

/** The findings about results and sections, in the document's order. */
function* review(results: readonly CheckedResult[]): Generator<PackFinding> {
  if (results.length === 0) {
    yield finding('no-results-declared', '/results', 'the document has no results', 'add a result for each tool call');
  }
  const firstWithId = new Map<string, CheckedResult>();
  for (const result of results) {
    const first = firstWithId.get(result.id);
    if (first) {
      const message = `the id is also that of ${first.path}`;
      yield finding('duplicate-result-id', `${result.path}/id`, message, 'give each result its own id');
    } else firstWithId.set(result.id, result);
    yield* reviewOutcome(result);
    yield* reviewSections(result.parts);
  }
}

/** How `--record` and `toResult` end the reason of a program that failed. */
const RECORDED_REASON = /\[exit -?\d+(?:, [\w ]+)?\]$/;

function* reviewOutcome({ path, id, status, parts, isMissing }: CheckedResult): Generator<PackFinding> {
  if (isMissing) {
    const message = `no result has the expected id ${quoted(id)}`;
    yield finding('expected-result-missing', path, message, 'check that its step ran, and was recorded');
  } else if (status === 'unknown') {
    const suggestion = 'find out whether the call took effect before repeating it';
    yield finding('result-status-unknown', path, 'the outcome of the call is not known', suggestion);
  }
  if (status !== 'failed') return;

  const says = (kind: SectionKind): boolean =>
    parts.some(({ section }) => section.kind === kind && !isBlank(section.text ?? ''));
  yield finding('result-failed', path, 'the call failed');
  if (!says('failure')) {
    yield finding('failure-reason-missing', path, 'the failure has no reason', 'add a section of kind failure');
  }
  // Whoever only recorded a run has no way to give a next action.
  const isRecorded = parts.some(
    ({ section }) => section.kind === 'failure' && RECORDED_REASON.test(section.text?.slice(-60) ?? ''),
  );
  if (!says('next-action') && !isRecorded) {
    yield finding('next-action-missing', path, 'the failure has no next action', 'add a section of kind next-action');
  }
}

function* reviewSections(parts: readonly CheckedSection[]): Generator<PackFinding> {
  const firstWithName = new Map<string, CheckedSection>();
  for (const part of parts) {
    const { path, section } = part;
    const first = firstWithName.get(section.name);
    if (first) {
      const message = `the name is also that of ${first.path}`;
      yield finding('duplicate-section-name', `${path}/name`, message, 'give each section of a result its own name');
    } else firstWithName.set(section.name, part);

    // Empty evidence says that a tool printed nothing. A blank identifier says nothing at all.
    if (section.text === undefined || (part.isRequired && isBlank(section.text))) {
      yield finding('section-text-missing', path, 'the section has no text', 'add its text, or remove the section');
    }
    if (section.sourceHash && !part.sourceHash) {
      const suggestion = 'write it as algorithm:hex, with 8 to 128 digits';
      yield finding('source-hash-malformed', `${path}/sourceHash`, 'the hash is malformed and was dropped', suggestion);
    }
    if (section.pointer && !part.pointer) {
      const [message, suggestion] = ['the pointer is invalid and was dropped', 'use a relative path with no ".."'];
      yield finding('retrieval-pointer-invalid', `${path}/pointer`, message, suggestion);
    }
  }
}

/** White space, control characters, invisible marks and colour codes say nothing. */
function isBlank(text: string): boolean {
  // Only a text that starts with such a character is worth a closer look.
  if (/^[!-~]/.test(text)) return false;
  return !/[^\s\p{Cc}\p{Cf}]/u.test(text.replace(new RegExp(colourCode(ESCAPE), 'g'), ''));
}

export interface SummaryOptions {
  /** For `evidence: 'excerpt'`. `checkTime` throws once the time is up. */
  readonly excerpterFor?: ((budgetChars: number, checkTime: () => void) => Excerpter) | undefined;
  /** Given when omitted text is stored. */
  readonly storedAs?: ((part: CheckedSection) => StoredText) | undefined;
  /** Lowers the budget until the summary meets another limit too. Below `least` there is no summary. */
  readonly lowered?: ((least: number, most: number, textWithin: (chars: number) => string) => number) | undefined;
}

export interface PackOutcome {
  readonly report: PackReport;
  readonly omissions: readonly Omission[];
}

class OutOfTime extends Error {}

export function summarize(document: CheckedDocument, options: SummaryOptions = {}): PackOutcome {
  const { findings, settings, context, checkingMs } = document;
  if (findings[0]?.ruleId === 'limit-exceeded') return refuse(document, []);
  const isLate = startTimer(context.clock, settings.timeoutMs, checkingMs);
  try {
    return fit(document, options, () => {
      if (isLate()) throw new OutOfTime();
    });
  } catch (error) {
    if (error instanceof OutOfTime) return refuse(document, [timeIsUp(settings.timeoutMs)]);
    throw error;
  }
}

function fit(
  document: CheckedDocument,
  { excerpterFor, storedAs, lowered }: SummaryOptions,
  checkTime: () => void,
): PackOutcome {
  const { results = [], budgetChars: most, settings, context } = document;
  const { evidence } = settings;
  const wording = new SummaryWording(settings.format);
  const groups = results.map((result) => {
    checkTime();
    return groupOf(result, { budgetChars: most, evidence, wording, storedAs, hash: context.hash ?? hashOf });
  });
  const heading = wording.verdictLine(results);
  const layoutOf = (folding: Folding): Layout => new Layout(heading, groups, folding, wording);
  const sizes = FOLDINGS.map((folding) => layoutOf(folding).chars);
  const pieces = groups.flatMap((group) => group.pieces);
  const optional = once(() => inOrderOfRoom(pieces));
  const excerpter = evidence === 'excerpt' ? excerpterFor?.(most, checkTime) : undefined;
  const within = (chars: number): Layout => {
    checkTime();
    const layout = layoutOf(FOLDINGS[sizes.findIndex((size) => size <= chars)] as Folding);
    select(layout, optional(), chars, excerpter);
    return layout;
  };

  // No layout's size depends on the budget, so every budget from the smallest size up has a layout that fits.
  const requiredChars = Math.min(...sizes);
  const budgetChars = lowered?.(requiredChars, most, (chars) => within(chars).render()) ?? most;
  const parts = { ...document, budgetChars, requiredChars };
  if (budgetChars < requiredChars) return refuse(parts, [budgetTooSmall(budgetChars, requiredChars)]);
  const layout = within(budgetChars);
  checkTime();

  const omitted = pieces.filter((piece) => !layout.isWhole(piece));
  // A section with no text has a finding of its own, and nothing to store.
  const omissions = omitted.flatMap((piece): Omission[] => {
    const { part, stored } = piece;
    const { text } = part.section;
    return text === undefined ? [] : [{ part, stored, text, shownChars: layout.blockOf(piece)?.length ?? 0 }];
  });
  const findings = document.findings.concat(omissions.map(omissionFinding));
  const compressed = packedOf(groups, layout, omitted);
  return { report: packReportOf({ ...parts, compressed, findings }), omissions };
}

/** A report with no summary. The reasons come first among its findings. */
function refuse(parts: ReportParts, reasons: ReportParts['findings']): PackOutcome {
  return { report: packReportOf({ ...parts, findings: [...reasons, ...parts.findings] }), omissions: [] };
}
