import { PRODUCT } from '../base/version.ts';
import { finding, type PackFinding, statusOf } from './findings.ts';
import type { Layout } from './layout.ts';
import { type Call, type Part, verdictOf } from './outline.ts';
import type { Deposit, Group, Piece } from './pieces.ts';
import type { OmittedSection, Packed, PackedResult, PackReport } from './types.ts';

/** A section with text that the summary does not show whole. */
export interface Omission {
  readonly part: Part;
  readonly text: string;
  readonly deposit: Deposit | undefined;
  /** The length of what stands in its place. */
  readonly shownChars: number;
}

/** How far a run got. What it did not reach is left out. */
export interface Progress {
  readonly budgetChars: number;
  readonly findings: readonly PackFinding[];
  readonly calls?: readonly Call[];
  readonly inputHash?: string | undefined;
  readonly requiredChars?: number;
  readonly compressed?: Packed;
}

export function reportOf({ budgetChars, findings, calls, inputHash, requiredChars, compressed }: Progress): PackReport {
  return {
    schemaVersion: '1',
    tool: PRODUCT,
    status: statusOf(findings),
    inputHash: inputHash ?? null,
    summary: {
      results: calls?.length ?? null,
      sections: calls?.reduce((count, call) => count + call.parts.length, 0) ?? null,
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

export function packedOf(groups: readonly Group[], layout: Layout, omitted: readonly Piece[]): Packed {
  return {
    verdict: verdictOf(groups.map((group) => group.call)),
    text: layout.render(),
    results: groups.map((group) => packedResultOf(group, layout)),
    omitted: omitted.map(omittedSectionOf),
  };
}

function packedResultOf({ call: { id, tool, status }, pieces }: Group, layout: Layout): PackedResult {
  const retained = pieces.filter((piece) => layout.isWhole(piece)).map((piece) => piece.part.section);
  const sections = retained.map(({ name, kind, priority, text = '' }) => ({ name, kind, priority, text }));
  return { id, tool, status, sections };
}

function omittedSectionOf({ part, sourceHash, deposit }: Piece): OmittedSection {
  const { name, kind, priority, text } = part.section;
  return {
    result: part.call.id,
    name,
    kind,
    priority,
    chars: text?.length ?? null,
    sourceHash: sourceHash ?? null,
    pointer: part.pointer ?? null,
    ref: deposit && 'ref' in deposit ? deposit.ref : null,
  };
}

export function omissionFinding({ part: { path }, text, deposit }: Omission): PackFinding {
  const message = `the text, of ${text.length} chars, is not shown whole`;
  if (deposit && 'ref' in deposit) return finding('section-omitted', path, message, 'read it with trc restore REF');
  const notStored = deposit ? `, and was not stored: ${deposit.reason}` : '';
  return finding('section-omitted', path, message + notStored, 'read it with trc restore HASH --results FILE');
}
