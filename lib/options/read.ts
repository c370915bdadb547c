import * as v from 'valibot';
import { badOption } from '../base/errors.ts';
import { startOf } from '../base/text.ts';
import type { Given, OptionTable, Settled } from './option.ts';

const SHOWN_CHARS = 40;

/** Quotes what someone typed, on one line and never at length. */
export function quoted(typed: string): string {
  return JSON.stringify(typed.length > SHOWN_CHARS ? `${startOf(typed, SHOWN_CHARS)}…` : typed);
}

function described(value: unknown): string {
  if (typeof value === 'string') return quoted(value);
  if (Array.isArray(value)) return 'a list';
  if (typeof value === 'function') return 'a function';
  return typeof value === 'object' && value !== null ? 'an object' : String(value);
}

/** Checks stated options against their table. `originOf` spells an option as its user did: a flag, say. */
export function checkOptions<Table extends OptionTable>(
  table: Table,
  values: unknown,
  originOf: (option: string) => string = String,
): Given<Table> {
  if (typeof values !== 'object' || values === null || Array.isArray(values)) {
    throw badOption(`options must be an object; got ${described(values)}`);
  }
  const given: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(values)) {
    const option = Object.hasOwn(table, key) ? table[key] : undefined;
    if (!option) throw badOption(`unknown option ${originOf(quoted(key))}`, key);
    if (value === undefined) continue;
    if (!v.is(option.schema, value)) {
      throw badOption(`${originOf(key)} must be ${option.wanted}; got ${described(value)}`, key);
    }
    given[key] = value;
  }
  return given as Given<Table>;
}

/** Fills in the fallbacks. Keys that the table lacks are left behind. */
export function settle<Table extends OptionTable>(table: Table, given: NoInfer<Given<Table>>): Settled<Table> {
  const entries = Object.entries(table).map(([key, option]) => [key, given[key] ?? option.fallback]);
  return Object.fromEntries(entries) as Settled<Table>;
}
