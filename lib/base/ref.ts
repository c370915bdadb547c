import { badOption } from './errors.ts';

const PREFIX = 'sha256:';
const SHORT_DIGITS = 16;

/** The form of a ref that text carries. JSON carries all 64 digits. */
export function shortRef(ref: string): string {
  return ref.slice(0, PREFIX.length + SHORT_DIGITS);
}

/** The 16 or 64 hex digits of a ref, in lower case. Only these may ever name a file or a key. */
export function digitsOf(ref: string): string {
  const digits = /^sha256:([0-9a-f]{16}|[0-9a-f]{64})$/i.exec(ref)?.[1];
  if (digits) return digits.toLowerCase();
  throw badOption('a ref is "sha256:" and 16 or 64 hex digits', 'ref');
}

/** Whether an original can be had again: its ref, or why there is none. `byChoice` means that storing is off. */
export type Recovery = { readonly ref: string } | { readonly reason: string; readonly byChoice?: boolean };

/** Every ref is as long as this one, so a text that will hold a ref can be measured before anything is stored. */
export const ANY_REF = `${PREFIX}${'0'.repeat(64)}`;
