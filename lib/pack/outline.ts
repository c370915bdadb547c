import { isPointer, isSourceHash } from './references.ts';
import type { PackDocument, ResultStatus, Section, SectionKind } from './types.ts';

const REQUIRED_KINDS: readonly SectionKind[] = ['failure', 'identifier', 'next-action'];

/** A section, with what the document's rules make of it. */
export interface Part {
  readonly call: Call;
  /** Its JSON pointer. */
  readonly path: string;
  readonly section: Section;
  readonly isRequired: boolean;
  /** The section's own, unless it is malformed. */
  readonly sourceHash: string | undefined;
  /** The section's own, unless it is invalid. */
  readonly pointer: string | undefined;
}

/** A result, with its defaults filled in. */
export interface Call {
  /** Its JSON pointer. */
  readonly path: string;
  readonly id: string;
  readonly tool: string;
  readonly status: ResultStatus;
  readonly parts: readonly Part[];
}

export function outlineOf(document: PackDocument): Call[] {
  return document.results.map(({ id, tool, status = 'unknown', sections = [] }, index) => {
    const parts: Part[] = [];
    const call = { path: `/results/${index}`, id, tool, status, parts };
    for (const section of sections) parts.push(partOf(call, section, parts.length));
    return call;
  });
}

function partOf(call: Call, section: Section, index: number): Part {
  const { kind, priority, sourceHash = '', pointer = '' } = section;
  return {
    call,
    path: `${call.path}/sections/${index}`,
    section,
    isRequired: priority === 0 || REQUIRED_KINDS.includes(kind),
    sourceHash: isSourceHash(sourceHash) ? sourceHash : undefined,
    pointer: isPointer(pointer) ? pointer : undefined,
  };
}

export function verdictOf(calls: readonly Call[]): ResultStatus {
  const worstFirst = ['failed', 'unknown'] as const;
  return worstFirst.find((status) => calls.some((call) => call.status === status)) ?? 'succeeded';
}
