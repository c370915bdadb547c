// Counts the values that one field has across all records. JSON, tables, YAML and XML are all compared in this form.
import { GRADE } from './grade.ts';
import type { KeyMeaning } from './keys.ts';
import { mask } from './mask.ts';
import { FILLED, gradeOfValue, type Setting } from './values.ts';
import { ANY_LABEL } from './vocabulary.ts';

/** One value of a column, or all the phrases that differ only in their numbers and ids. */
export interface Value {
  readonly kind: 'word' | 'phrase' | 'blank' | 'container';
  readonly grade: number;
  /** The first of them. */
  readonly text: string;
  readonly count: number;
  /** Where the first few are, and all that are failures. */
  readonly offsets: readonly number[];
}

type OpenValue = Value & { count: number; readonly offsets: number[] };

export interface ColumnHead extends Setting {
  /** As written. Empty if it has none. */
  readonly key: string;
  /** How many records could have it. */
  readonly records: number;
}

export interface Column extends ColumnHead {
  readonly count: number;
  /** Each value without its quotes, and a place inside its unit. */
  valueAt(nth: number): string;
  offsetAt(nth: number): number;
  /** Once a column has many values, only those with a grade are added. */
  readonly values: readonly Value[];
  /** The one that a text was counted as. */
  valueFor(text: string): Value | undefined;
  /** Set if it holds amounts: the offsets of those far above the rest and of those far below, the farthest first. */
  readonly outliers: readonly (readonly number[])[] | undefined;
}

/** A field with more distinct words is an id or an amount. Messages vary more. */
const MOST_VALUES = { word: 64, phrase: 1000, blank: Infinity, container: Infinity };
const UNIQUE_SHARE = 0.9;
const MOST_OFFSETS = { plain: 8, graded: 100 };
const COMPARED_CHARS = 120;
/** Most values of a large input are ids, times and amounts, which say nothing of failure. */
const SILENT: ReadonlySet<KeyMeaning> = new Set(['plain', 'id', 'name', 'time']);
const UNMEASURED: ReadonlySet<KeyMeaning> = new Set(['id', 'name', 'place']);
/** Chinese and Japanese write phrases without spaces. */
const PHRASE = /[ \u3040-\u9fff]/;
const WITH_UNIT = /^(-?\d[\d.]*(?:e[-+]?\d+)?)([KMGT]i?B?|B|m?s|%)$/i;

export function columnOf(
  head: ColumnHead,
  count: number,
  valueAt: (nth: number) => string,
  offsetAt: (nth: number) => number,
): Column {
  const values = new Map<string | number, OpenValue>();
  const phrases = new Map<number, OpenValue>();
  const [isSilent, isMeasured] = [SILENT.has(head.meaning), !UNMEASURED.has(head.meaning)];
  const isSpared = (text: string): boolean => isSilent && text !== 'NaN' && (!isMeasured || !PHRASE.test(text));
  let amounts: Float64Array | undefined;
  let previous: string | undefined;
  let key: string | number = '';
  let isUnique = false;
  for (let nth = 0; nth < count; nth += 1) {
    const text = valueAt(nth);
    const amount = isMeasured ? amountOf(text) : Number.NaN;
    if (!Number.isNaN(amount)) {
      amounts ??= new Float64Array(count).fill(Number.NaN);
      amounts[nth] = amount;
    }
    if (isUnique && !isBlank(text) && (isSpared(text) || gradeOfValue(text, head) === 0)) continue;
    if (text !== previous) key = keyOfValue(text);
    previous = text;
    let value = values.get(key);
    if (!value) {
      const kind = typeof key === 'number' ? 'phrase' : kindOfWord(text);
      const hasRoom = values.size < MOST_VALUES[kind];
      // Where hardly a value has come twice so far, looking for more that do is not worth the time.
      isUnique ||= !hasRoom && values.size > UNIQUE_SHARE * nth;
      const grade = hasRoom || !isSpared(text) ? gradeOfValue(text, head) : 0;
      if (!hasRoom && grade === 0) continue;
      // A zero or a 500 may change a phrase's grade. Where it does not, it is a number like any other.
      const form = kind === 'phrase' && grade === 0 ? (keyOfValue(text.replace(/\d+/g, '1')) as number) : undefined;
      value = phrases.get(form as number) ?? { kind, grade, text, count: 0, offsets: [] };
      values.set(key, value);
      if (form !== undefined) phrases.set(form, value);
    }
    const isWanted = value.grade === GRADE.label || value.count < MOST_OFFSETS[value.grade > 0 ? 'graded' : 'plain'];
    if (isWanted) value.offsets.push(offsetAt(nth));
    value.count += 1;
  }
  const outliers = amounts && outliersAmong(amounts).map((side) => side.map(offsetAt));
  const valueFor = (text: string): Value | undefined => values.get(keyOfValue(text));
  return { ...head, count, valueAt, offsetAt, values: [...new Set(values.values())], valueFor, outliers };
}

const SAMPLED = 200;

/**
 * The values by their forms: what is left of each without its names and numbers, or of a link its host. Values that all
 * differ may still be alike in that. None, if a sample shows that they are not.
 */
export function formsOf({ count, valueAt, offsetAt }: Column): Value[] {
  const formOf = (nth: number): string | number => {
    const start = valueAt(nth).slice(0, COMPARED_CHARS);
    return (start.includes('://') && /^"?[a-z+]{2,12}:\/\/[^/]*/.exec(start)?.[0]) || mask(start, 'names');
  };
  const step = Math.ceil(count / SAMPLED);
  const sample = new Set(Array.from({ length: Math.floor(count / step) }, (_, nth) => formOf(nth * step)));
  if (sample.size > (0.6 * count) / step) return [];
  const forms = new Map<string | number, OpenValue>();
  for (let nth = 0; nth < count; nth += 1) {
    const key = formOf(nth);
    const form = forms.get(key) ?? { kind: 'phrase', grade: 0, text: valueAt(nth), count: 0, offsets: [] };
    if (form.count++ === 0) forms.set(key, form);
    if (form.count <= MOST_OFFSETS.plain) form.offsets.push(offsetAt(nth));
  }
  return [...forms.values()];
}

export function firstOffsetsOf({ count, offsetAt }: Column): number[] {
  return Array.from({ length: Math.min(count, MOST_OFFSETS.plain) }, (_, nth) => offsetAt(nth));
}

/** Under which key a column counts a value. A long text is known by its first failure, which may be far from its start. */
function keyOfValue(text: string): string | number {
  if (text.length <= COMPARED_CHARS) return PHRASE.test(text) ? mask(text, 'numbers') : text;
  const label = text.search(ANY_LABEL);
  const compared = text.slice(Math.max(label, 0), Math.max(label, 0) + COMPARED_CHARS);
  return label >= 0 ? -mask(compared, 'numbers') : keyOfValue(compared);
}

export const isBlank = (text: string): boolean => text.length <= 6 && /^(?:|null|<none>|\[\]|\{\})$/.test(text);

const kindOfWord = (text: string): Value['kind'] =>
  isBlank(text) ? 'blank' : text === FILLED.object || text === FILLED.array ? 'container' : 'word';

function amountOf(text: string): number {
  const first = text.length > 0 && text.length < 32 ? text.charCodeAt(0) : 0;
  if (first < 45 || first > 57) return Number.NaN;
  const plain = Number(text);
  const found = Number.isNaN(plain) && WITH_UNIT.exec(text);
  return found ? Number(found[1]) * scaleOf(found[2] as string) : plain;
}

/** A small `m` alone is a thousandth, as in `250m` of a core. In `340mb` it is not. */
const scaleOf = (unit: string): number =>
  unit === 'm' || unit === 'ms' ? 1 / 1000 : 1024 ** ('KMGT'.indexOf(unit.charAt(0).toUpperCase()) + 1);

/** An outlier lies beyond the 10th or 90th percentile by `far` times the distance between the two. */
const OUTLIERS = { far: 4, most: 6, fewestAmounts: 10, sampled: 256 };

/** The places of the highest outliers, and those of the lowest. */
function outliersAmong(amounts: Float64Array): number[][] {
  const step = Math.ceil(amounts.length / OUTLIERS.sampled);
  const sample = amounts.filter((amount, nth) => nth % step === 0 && !Number.isNaN(amount)).sort();
  if (sample.length < OUTLIERS.fewestAmounts) return [];
  const tenth = Math.floor(sample.length / 10);
  const [low, high] = [sample[tenth] as number, sample.at(-1 - tenth) as number];
  const reach = OUTLIERS.far * (high - low);
  // A negative amount among positive ones stands out, however widely those vary.
  const [least, most] = [low > reach / 100 ? Math.max(0, low - reach) : low - reach, high + reach];
  const [above, below]: [number[], number[]] = [[], []];
  for (let nth = 0; nth < amounts.length; nth += 1) {
    if ((amounts[nth] as number) > most) above.push(nth);
    else if ((amounts[nth] as number) < least) below.push(nth);
  }
  const distanceOf = (nth: number): number => Math.abs((amounts[nth] as number) - low);
  return [above, below].map((side) => side.sort((a, b) => distanceOf(b) - distanceOf(a)).slice(0, OUTLIERS.most));
}
