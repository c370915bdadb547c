import { finding, type PackFinding } from './findings.ts';
import type { Call, Part } from './outline.ts';
import type { SectionKind } from './types.ts';

/** What there is to say of a document whatever the budget, in the document's order. */
export function* review(calls: readonly Call[]): Generator<PackFinding> {
  if (calls.length === 0) {
    yield finding('no-results-declared', '/results', 'the document has no results', 'add a result for each tool call');
  }
  const firstWithId = new Map<string, Call>();
  for (const call of calls) {
    const first = firstWithId.get(call.id);
    if (first) {
      const message = `the id is also that of ${first.path}`;
      yield finding('duplicate-result-id', `${call.path}/id`, message, 'give each result its own id');
    } else firstWithId.set(call.id, call);
    yield* reviewOutcome(call);
    yield* reviewSections(call.parts);
  }
}

function* reviewOutcome({ path, status, parts }: Call): Generator<PackFinding> {
  if (status === 'unknown') {
    const suggestion = 'find out whether the call took effect before repeating it';
    yield finding('result-status-unknown', path, 'the outcome of the call is not known', suggestion);
  }
  if (status !== 'failed') return;

  const says = (kind: SectionKind): boolean =>
    parts.some(({ section }) => section.kind === kind && section.text?.trim());
  yield finding('result-failed', path, 'the call failed');
  if (!says('failure')) {
    yield finding('failure-reason-missing', path, 'the failure has no reason', 'add a section of kind failure');
  }
  if (!says('next-action')) {
    yield finding('next-action-missing', path, 'the failure has no next action', 'add a section of kind next-action');
  }
}

function* reviewSections(parts: readonly Part[]): Generator<PackFinding> {
  const firstWithName = new Map<string, Part>();
  for (const part of parts) {
    const { path, section } = part;
    const first = firstWithName.get(section.name);
    if (first) {
      const message = `the name is also that of ${first.path}`;
      yield finding('duplicate-section-name', `${path}/name`, message, 'give each section of a result its own name');
    } else firstWithName.set(section.name, part);

    // Empty evidence says that a tool printed nothing. An empty identifier says nothing at all.
    if (section.text === undefined || (section.text === '' && part.isRequired)) {
      yield finding('section-text-missing', path, 'the section has no text', 'add its text, or remove the section');
    }
    if (section.sourceHash !== part.sourceHash) {
      const suggestion = 'write it as algorithm:hex, with 8 to 128 digits';
      yield finding('source-hash-malformed', `${path}/sourceHash`, 'the hash is malformed and was dropped', suggestion);
    }
    if (section.pointer !== part.pointer) {
      const [message, suggestion] = ['the pointer is invalid and was dropped', 'use a relative path with no ".."'];
      yield finding('retrieval-pointer-invalid', `${path}/pointer`, message, suggestion);
    }
  }
}
