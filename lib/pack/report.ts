import { PRODUCT } from '../base/version.ts';
import { type CheckedResult, type CheckedSection, verdictOf } from './document.ts';
import { finding, type PackFinding, packStatusOf } from './findings.ts';
import type { Layout } from './layout.ts';
import type { ResultGroup, SectionPiece, StoredText } from './pieces.ts';
import type { OmittedSection, Packed, PackedResult, PackReport, PackRuleId } from './types.ts';

/** A section with text that the summary does not show whole. */
export interface Omission {
  readonly part: CheckedSection;
  readonly text: string;
  readonly stored: StoredText | undefined;
  /** The length of what stands in its place. */
  readonly shownChars: number;
}

/** What a report is made from. A run that stopped early lacks the later members. */
export interface ReportParts {
  readonly budgetChars: number;
  readonly findings: readonly PackFinding[];
  readonly results?: readonly CheckedResult[];
  readonly inputHash?: string | undefined;
  readonly requiredChars?: number;
  readonly compressed?: Packed;
}

export function packReportOf(parts: ReportParts): PackReport {
  const { budgetChars, findings, results, inputHash, requiredChars, compressed } = parts;
  return {
    schemaVersion: '1',
    tool: PRODUCT,
    status: packStatusOf(findings),
    inputHash: inputHash ?? null,
    summary: {
      results: results?.filter(({ isMissing }) => !isMissing).length ?? null,
      sections: results?.reduce((count, result) => count + result.parts.length, 0) ?? null,
      retained: compressed?.results.reduce((count, result) => count + result.sections.length, 0) ?? 0,
      omitted: compressed?.omitted.length ?? 0,
      errors: findings.filter(({ severity }) => severity === 'error').length,
      warnings: findings.filter(({ severity }) => severity === 'warning').length,
      budgetChars,
      usedChars: compressed?.text.length ?? 0,
      requiredChars: requiredChars ?? null,
    },
    compressed: compressed ?? null,
    findings,
  };
}

export function packedOf(groups: readonly ResultGroup[], layout: Layout, omitted: readonly SectionPiece[]): Packed {
  return {
    verdict: verdictOf(groups.map((group) => group.result)),
    text: layout.render(),
    results: groups.map((group) => packedResultOf(group, layout)),
    omitted: omitted.map(omittedSectionOf),
  };
}

function packedResultOf({ result: { id, tool, status }, pieces }: ResultGroup, layout: Layout): PackedResult {
  const retained = pieces.filter((piece) => layout.isWhole(piece)).map((piece) => piece.part.section);
  const sections = retained.map(({ name, kind, priority, text = '' }) => ({ name, kind, priority, text }));
  return { id, tool, status, sections };
}

function omittedSectionOf({ part, sourceHash, stored }: SectionPiece): OmittedSection {
  const { name, kind, priority, text } = part.section;
  return {
    result: part.result.id,
    name,
    kind,
    priority,
    chars: text?.length ?? null,
    sourceHash: sourceHash ?? null,
    pointer: part.pointer ?? null,
    ref: stored && 'ref' in stored ? stored.ref : null,
  };
}

export function omissionFinding({ part: { path }, text, stored }: Omission): PackFinding {
  const message = `the text, of ${text.length} chars, is not shown whole`;
  if (stored && 'ref' in stored) return finding('section-omitted', path, message, 'read it with trc restore REF');
  const notStored = stored ? `, and was not stored: ${stored.reason}` : '';
  return finding('section-omitted', path, message + notStored, 'read it with trc restore HASH --results FILE');
}

const REFUSALS: readonly PackRuleId[] = ['budget-too-small-for-required', 'limit-exceeded', 'time-budget-exceeded'];

/** A report as text: its summary, or else a notice of why it has none, which no budget binds. */
export function packTextOf({ compressed, summary, findings }: PackReport): string {
  if (compressed) return compressed.text;
  const count = (rule: PackRuleId): number => findings.filter(({ ruleId }) => ruleId === rule).length;
  const [failed, unknown] = [count('result-failed'), count('result-status-unknown') + count('expected-result-missing')];
  const outcomes =
    summary.results === null
      ? 'the outcomes are not known'
      : `${failed} of ${summary.results} results failed${unknown > 0 ? `, ${unknown} unknown` : ''}`;
  const reasons = findings.filter(({ ruleId }) => REFUSALS.includes(ruleId));
  const lines = reasons.map(({ message, suggestion }) => `${message}; ${suggestion}\n`);
  return `incomplete: no summary; ${outcomes}\n${lines.join('')}`;
}
