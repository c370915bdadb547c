import * as v from 'valibot';
import { badOption } from '../base/errors.ts';
import { startOf } from '../base/text.ts';

/** One option, described once for flags, variables, files, MCP and the library. */
export interface Option<Value, Fallback = Value> {
  readonly schema: v.GenericSchema<Value>;
  readonly fallback: Fallback;
  readonly help: string;
  /** Completes "must be …". */
  readonly wanted: string;
  /** Stands for the value in help. A switch has none. */
  readonly placeholder?: string;
  /** The flag may be given several times, and its values make a list. */
  readonly repeats?: boolean;
  /** Reads what was typed in a flag or a variable. The schema judges the outcome. */
  fromText(text: string): unknown;
}

export type OptionTable = Readonly<Record<string, Option<unknown, unknown>>>;
type ValueOf<Entry> = Entry extends Option<infer Value, unknown> ? Value : never;
/** The options that someone stated. */
export type Given<Table extends OptionTable> = { -readonly [Key in keyof Table]?: ValueOf<Table[Key]> };
/** Every option, with its fallback where none was stated. */
export type Settled<Table extends OptionTable> = {
  readonly [Key in keyof Table]: ValueOf<Table[Key]> | Table[Key]['fallback'];
};

const numberIn = (text: string): unknown => (/^-?\d{1,15}(?:\.\d+)?$/.test(text) ? Number(text) : text);

export function wholeNumber<Fallback extends number | undefined>(
  least: number,
  fallback: Fallback,
  help: string,
): Option<number, Fallback> {
  const schema = v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(Number.MAX_SAFE_INTEGER));
  return { schema, fallback, help, wanted: `a whole number, ${least} or more`, placeholder: 'N', fromText: numberIn };
}

export function positiveNumber(fallback: number, help: string): Option<number> {
  const schema = v.pipe(v.number(), v.gtValue(0), v.maxValue(Number.MAX_SAFE_INTEGER));
  return { schema, fallback, help, wanted: 'a number above 0', placeholder: 'N', fromText: numberIn };
}

export function choice<const Value extends string, Fallback extends Value | undefined = Value>(
  values: readonly Value[],
  fallback: Fallback,
  help: string,
): Option<Value, Fallback> {
  const wanted = `one of ${values.join(', ')}`;
  return { schema: v.picklist(values), fallback, help, wanted, placeholder: values.join('|'), fromText: String };
}

export function text(placeholder: string, help: string): Option<string, undefined> {
  return { schema: v.string(), fallback: undefined, help, wanted: 'text', placeholder, fromText: String };
}

/** A list that is typed by repeating its flag. */
export function repeatedText(placeholder: string, help: string): Option<readonly string[]> {
  const [schema, wanted] = [v.array(v.string()), 'a list of texts'];
  return { schema, fallback: [], help, wanted, placeholder, repeats: true, fromText: (typed) => [typed] };
}

/** A list that is typed with commas. */
export function names(help: string): Option<readonly string[]> {
  const fromText = (typed: string): string[] => typed.split(',').flatMap((name) => name.trim() || []);
  return { schema: v.array(v.string()), fallback: [], help, wanted: 'a list of names', placeholder: 'A,B', fromText };
}

export function toggle(help: string): Option<boolean> {
  return { schema: v.boolean(), fallback: false, help, wanted: 'true or false', fromText: () => true };
}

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
