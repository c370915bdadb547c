import { hashOf } from '../base/hash.ts';
import type { CheckedDocument } from './check.ts';
import type { CheckedSection } from './document.ts';
import { budgetTooSmall, startTimer, timeIsUp } from './findings.ts';
import { FOLDINGS, Layout } from './layout.ts';
import { groupOf, type StoredText, verdictLine } from './pieces.ts';
import { type Omission, omissionFinding, packedOf, packReportOf, type ReportParts } from './report.ts';
import { type Excerpter, select } from './select.ts';
import type { PackReport } from './types.ts';

export interface SummaryOptions {
  /** For `evidence: 'excerpt'`. `checkTime` throws once the time is up. */
  readonly excerpterFor?: ((budgetChars: number, checkTime: () => void) => Excerpter) | undefined;
  /** Given when omitted text is stored. */
  readonly storedAs?: ((part: CheckedSection) => StoredText) | undefined;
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
  { excerpterFor, storedAs }: SummaryOptions,
  checkTime: () => void,
): PackOutcome {
  const { results = [], budgetChars, settings, context } = document;
  const { evidence } = settings;
  const groups = results.map((result) => {
    checkTime();
    return groupOf(result, { budgetChars, evidence, storedAs, hash: context.hash ?? hashOf });
  });
  const heading = verdictLine(results);
  const layouts = FOLDINGS.map((folding) => new Layout(heading, groups, folding));
  checkTime();

  // No layout's size depends on the budget, so every budget from the smallest size up has a layout that fits.
  const requiredChars = Math.min(...layouts.map(({ chars }) => chars));
  const layout = layouts.find(({ chars }) => chars <= budgetChars);
  if (!layout) return refuse({ ...document, requiredChars }, [budgetTooSmall(budgetChars, requiredChars)]);

  const pieces = groups.flatMap((group) => group.pieces);
  select(layout, pieces, budgetChars, evidence === 'excerpt' ? excerpterFor?.(budgetChars, checkTime) : undefined);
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
  return { report: packReportOf({ ...document, requiredChars, compressed, findings }), omissions };
}

/** A report with no summary. The reasons come first among its findings. */
function refuse(parts: ReportParts, reasons: ReportParts['findings']): PackOutcome {
  return { report: packReportOf({ ...parts, findings: [...reasons, ...parts.findings] }), omissions: [] };
}
