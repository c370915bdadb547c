import { type Recovery, shortRef } from '../base/ref.ts';
import { counted } from '../base/text.ts';
import type { Account, Frame } from '../engine/contract.ts';
import type { Reading } from './read.ts';
import type { CompressRequest, RestoreRoute } from './request.ts';

export interface HeaderFacts {
  readonly exitCode: number | undefined;
  /** Such as masks and limits. They go before the reducer's notes. */
  readonly notes: readonly string[];
  readonly recovery: Recovery;
  readonly route: RestoreRoute;
}

const SELECTORS = {
  shell: {
    lines: '--query WORDS | --lines A:B',
    pointer: '--query WORDS | --pointer /PATH',
    bytes: '--bytes A:B',
  },
  tool: { lines: 'query=WORDS | lines=A:B', pointer: 'query=WORDS | pointer=/PATH', bytes: 'bytes=A:B' },
} as const;

export function headerFacts(
  { exitCode, masks, handles, family }: Reading,
  firstNotes: readonly string[],
  recovery: Recovery,
  { sourceWasCut, wasInterrupted, restoreRoute: route = { kind: 'shell' } }: CompressRequest,
): HeaderFacts {
  const notes = [...firstNotes];
  const onlyStored = family === 'protected' ? masks : handles;
  if (masks > onlyStored) notes.push(`${counted(masks - onlyStored, 'secret')} masked and not restorable`);
  if (onlyStored > 0) notes.push(`${counted(onlyStored, 'secret')} masked in the stored copy`);
  if (sourceWasCut) notes.push('original already cut by the host');
  if (wasInterrupted?.()) notes.push('interrupted');
  return { exitCode, notes, recovery, route };
}

export function createFrame(budget: number, facts: HeaderFacts): Frame {
  return { budget, header: (account, room) => headerForms(account, facts).find((form) => form.length <= room) ?? '' };
}

/** From the fullest to the barest. The way back to the original is the last thing to go. */
function headerForms(account: Account, { exitCode, notes, recovery, route }: HeaderFacts): string[] {
  const exit = exitCode === undefined ? [] : [`exit ${exitCode}`];
  const allNotes = [...exit, ...notes, ...account.notes];
  const form = (facts: readonly string[], way: string): string =>
    `[trc: ${facts.length > 0 ? `${facts.join(', ')}. ` : ''}${way}]`;

  const rest = account.isWhole ? 'Original' : 'Rest';
  let ways: [full: string, plain: string, bare: string];
  let bothWays: string | undefined;
  if ('ref' in recovery) {
    const ref = shortRef(recovery.ref);
    const call = route.kind === 'shell' ? `trc restore ${ref}` : `${route.name} ref=${ref}`;
    const withSelectors = (start: string, kind: RestoreRoute['kind']): string =>
      account.isWhole || account.selectors === 'none' ? start : `${start} ${SELECTORS[kind][account.selectors]}`;
    ways = [`${rest}: ${withSelectors(call, route.kind)}`, `${rest}: ${call}`, ref];
    if (route.kind === 'tool' && route.orProgram) {
      // The tool describes its own selectors. Where only one way fits, it is the one that this reader is sure to have.
      const command = `${route.orProgram} restore ${ref}`;
      bothWays = `${rest}: ${call}, or in the shell: ${command}`;
      ways = [withSelectors(bothWays, 'shell'), `${rest}: ${command}`, ref];
    }
  } else {
    const why = `not recoverable: ${recovery.reason}`;
    ways = [`${rest} ${why}`, why, 'not recoverable'];
  }
  const [full, plain, bare] = ways;
  return [
    form([account.kept, ...allNotes], full),
    ...(bothWays && bothWays !== full ? [form([account.kept, ...allNotes], bothWays)] : []),
    form([account.kept, ...allNotes], plain),
    form(allNotes, plain),
    form(allNotes, bare),
    form([...exit, ...notes], bare),
    form(exit, bare),
    form([], bare),
    '[trc: cut]',
    '…',
  ];
}
