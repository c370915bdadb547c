import { isOneSafeLine } from './escape.ts';
import type { PackDocument, ResultStatus, Section, SectionKind } from './types.ts';

const REQUIRED_KINDS: readonly SectionKind[] = ['failure', 'identifier', 'next-action'];
const SOURCE_HASH = /^[a-z0-9][\w-]{0,31}:[0-9a-f]{8,128}$/i;
/** From the root, a home folder, a drive or a URL scheme. A leading space could hide any of them. */
const NOT_RELATIVE = /^(?:[\s/\\~]|[a-z][a-z0-9+.-]*:)/i;
/** A `..` step, also as a URL would spell it. */
const STEPS_UP = /(?:^|[/\\]|%2f|%5c)(?:\.|%2e){2} *(?:$|[/\\]|%2f|%5c)/i;

/** A section, with what the document's rules make of it. */
export interface CheckedSection {
  readonly result: CheckedResult;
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
export interface CheckedResult {
  /** Its JSON pointer. */
  readonly path: string;
  readonly id: string;
  readonly tool: string;
  readonly status: ResultStatus;
  readonly parts: readonly CheckedSection[];
}

export function outlineOf(document: PackDocument): CheckedResult[] {
  return document.results.map(({ id, tool, status = 'unknown', sections = [] }, index) => {
    const parts: CheckedSection[] = [];
    const result = { path: `/results/${index}`, id, tool, status, parts };
    for (const section of sections) parts.push(partOf(result, section, parts.length));
    return result;
  });
}

function partOf(result: CheckedResult, section: Section, index: number): CheckedSection {
  const { kind, priority, sourceHash = '', pointer = '' } = section;
  return {
    result,
    path: `${result.path}/sections/${index}`,
    section,
    isRequired: priority === 0 || REQUIRED_KINDS.includes(kind),
    sourceHash: isSourceHash(sourceHash) ? sourceHash : undefined,
    pointer: isPointer(pointer) ? pointer : undefined,
  };
}

export function verdictOf(results: readonly CheckedResult[]): ResultStatus {
  const worstFirst = ['failed', 'unknown'] as const;
  return worstFirst.find((status) => results.some((result) => result.status === status)) ?? 'succeeded';
}

export function isSourceHash(hash: string): boolean {
  return SOURCE_HASH.test(hash);
}

/** We never follow a pointer, but the summary's reader may, so it must not lead out of their folder. */
function isPointer(pointer: string): boolean {
  return pointer !== '' && isOneSafeLine(pointer) && !NOT_RELATIVE.test(pointer) && !STEPS_UP.test(pointer);
}
