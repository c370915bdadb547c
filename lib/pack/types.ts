import type { Finding } from '../base/finding.ts';

export type ResultStatus = 'succeeded' | 'failed' | 'unknown';
export type SectionKind = 'failure' | 'identifier' | 'next-action' | 'evidence' | 'context';
export type SummaryFormat = 'text' | 'markdown';
export type EvidenceMode = 'fit' | 'pointer' | 'excerpt';

/** One labelled part of a result. It is required at priority 0, and as a failure, identifier or next action. */
export interface Section {
  readonly name: string;
  readonly kind: SectionKind;
  /** A whole number from 0. Lower numbers get room first. */
  readonly priority: number;
  readonly text?: string | undefined;
  /** `algorithm:hex`, with 8 to 128 digits. SHA-256 of the text when absent, null or empty. */
  readonly sourceHash?: string | null | undefined;
  /** Where the text can be found: a relative path with no `..`. It is shown, and never followed. */
  readonly pointer?: string | null | undefined;
}

/** What one tool call returned. */
export interface ToolResult {
  readonly id: string;
  readonly tool: string;
  /** Unknown when absent. */
  readonly status?: ResultStatus | undefined;
  readonly sections?: readonly Section[] | null | undefined;
}

/** What `pack` reads. */
export interface PackDocument {
  readonly $schema?: string | undefined;
  readonly schemaVersion: '1';
  readonly results: readonly ToolResult[];
}

export type PackStatus = 'pass' | 'fail' | 'incomplete';

export type PackRuleId =
  | 'budget-too-small-for-required'
  | 'limit-exceeded'
  | 'time-budget-exceeded'
  | 'expected-result-missing'
  | 'result-failed'
  | 'result-status-unknown'
  | 'failure-reason-missing'
  | 'next-action-missing'
  | 'section-text-missing'
  | 'section-omitted'
  | 'no-results-declared'
  | 'duplicate-result-id'
  | 'duplicate-section-name'
  | 'retrieval-pointer-invalid'
  | 'source-hash-malformed';

/** A section that the summary shows whole. Its text is exact, with nothing escaped. */
export interface RetainedSection extends Pick<Section, 'name' | 'kind' | 'priority'> {
  readonly text: string;
}

export interface PackedResult {
  readonly id: string;
  readonly tool: string;
  readonly status: ResultStatus;
  readonly sections: readonly RetainedSection[];
}

/** A section that the summary points at, excerpts or only counts. */
export interface OmittedSection extends Pick<Section, 'name' | 'kind' | 'priority'> {
  /** The id of its result. */
  readonly result: string;
  /** Null when the section has no text. */
  readonly chars: number | null;
  /** As declared, or else computed with all 64 digits. */
  readonly sourceHash: string | null;
  readonly pointer: string | null;
  /** Restores the text from the store. Null unless it was stored. */
  readonly ref: string | null;
}

export interface Packed {
  readonly verdict: ResultStatus;
  /** The summary, with its final newline. */
  readonly text: string;
  readonly results: readonly PackedResult[];
  readonly omitted: readonly OmittedSection[];
}

export interface PackCounts {
  /** Null, like `sections`, when the document was too large to check. */
  readonly results: number | null;
  readonly sections: number | null;
  readonly retained: number;
  readonly omitted: number;
  readonly errors: number;
  readonly warnings: number;
  readonly budgetChars: number;
  readonly usedChars: number;
  /** The least budget that gives a summary. Null when a limit was exceeded first. */
  readonly requiredChars: number | null;
}

/** What `pack --json` prints. */
export interface PackReport {
  readonly schemaVersion: '1';
  readonly tool: 'tool-result-compressor';
  readonly status: PackStatus;
  /** Of the document in canonical form (RFC 8785). Null when it was too large to check. */
  readonly inputHash: string | null;
  readonly summary: PackCounts;
  /** Null when a limit was exceeded or the required text does not fit. */
  readonly compressed: Packed | null;
  readonly findings: readonly Finding<PackRuleId>[];
}
