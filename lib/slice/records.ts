// Several JSON values of an original, one a line with its pointer: those that `*` stands for, or records cut to some fields.
import { joinBytes, toBytes, toText } from '../base/bytes.ts';
import type { Rereadable } from './contract.ts';
import {
  EVERY,
  type Located,
  layoutOf,
  locateValue,
  type Path,
  type PointerMiss,
  PointerScanner,
  pointerLabel,
} from './pointer.ts';
import { LF } from './segments.ts';
import type { PointerSelection } from './selection.ts';

/** How far inside an envelope such as `{"data": {"issues": {"nodes": […]}}}` the list of records is looked for. */
const DEEPEST_LIST = 5;
const [OBJECT, ARRAY] = toBytes('{[');
const STRING_OR_SPACE = /("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g;

interface Value {
  readonly keys: readonly string[];
  readonly bytes: Uint8Array;
}

export async function recordRows(
  source: Rereadable,
  { path: typed, fields }: PointerSelection,
): Promise<AsyncIterable<Uint8Array> | PointerMiss | 'no-field'> {
  const layout = await layoutOf(source);
  if (!layout) return 'not-json';
  // To the scanner, one document is the only record of JSON Lines.
  const root = layout === 'document' ? ['0'] : [];
  const path = [...root, ...(await withWildcards(source, typed ?? []))];
  if (typed?.length && !(await someValue(source, path, () => true))) {
    return layout === 'lines' ? 'no-record' : 'no-value';
  }
  const records = fields ? await pathOfRecords(source, path, fields, Boolean(typed?.length)) : path;
  return records ? rowsAt(source, records, root.length, fields) : 'no-field';
}

/** A `*` is a key where the original has such a key, and otherwise stands for every member. */
async function withWildcards(source: Rereadable, typed: readonly string[]): Promise<Path> {
  for (const [at, step] of typed.entries()) {
    if (step !== '*' || typeof (await locateValue(source, typed.slice(0, at + 1))) !== 'string') continue;
    return typed.map((other, index) => (index >= at && other === '*' ? EVERY : other));
  }
  return typed;
}

/** The records at or under `path` are the first of the likely ones that have any of the fields. */
async function pathOfRecords(
  source: Rereadable,
  path: Path,
  fields: readonly string[],
  isStated: boolean,
): Promise<Path | undefined> {
  const holdsAField = (likely: Path): Promise<boolean> =>
    someValue(source, likely, ({ bytes }) => bytes[0] === OBJECT && withOnly(fields, bytes) !== undefined);
  if (isStated && (await holdsAField(path))) return path;
  const list = await mainListUnder(source, path);
  for (const likely of [list && [...list, EVERY], path, [...path, EVERY]] as (Path | undefined)[]) {
    if (likely?.length && (await holdsAField(likely))) return likely;
  }
  return undefined;
}

/** Follows the largest member down to an array. */
async function mainListUnder(source: Rereadable, start: Path): Promise<Path | undefined> {
  let path = start;
  for (let depth = 0; depth < DEEPEST_LIST && !path.includes(EVERY); depth += 1) {
    const scanner = new PointerScanner([...path, EVERY]);
    let largest: Located | undefined;
    for await (const chunk of source.chunks()) {
      scanner.push(chunk);
      for (const member of scanner.all.splice(0)) {
        if (member.isItem) return path;
        if (!largest || sizeOf(member) > sizeOf(largest)) largest = member;
      }
    }
    if (!largest) return undefined;
    path = largest.keys;
  }
  return undefined;
}

const sizeOf = ({ start, end }: Located): number => end - start;

async function* rowsAt(
  source: Rereadable,
  path: Path,
  rootKeys: number,
  fields: readonly string[] | undefined,
): AsyncGenerator<Uint8Array> {
  const scanner = new PointerScanner(path);
  for await (const values of valuesAt(source, scanner)) {
    const rows = values.map(({ keys, bytes }) => {
      const steps = keys.slice(rootKeys).map((key) => `/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`);
      return `${pointerLabel(steps.join(''))}${fields ? (withOnly(fields, bytes) ?? '{}') : compact(bytes)}\n`;
    });
    if (rows.length > 0) yield toBytes(rows.join(''));
  }
  if (!scanner.isJson) yield toBytes('[trc: what follows is not JSON, and was not read]\n');
}

/** The values that a scanner finds, a batch for each chunk. Only the value that is still open is held. */
async function* valuesAt(source: Rereadable, scanner: PointerScanner): AsyncGenerator<Value[]> {
  let held: Uint8Array[] = [];
  let [heldFrom, offset] = [0, 0];
  for await (const chunk of endingInLineFeed(source)) {
    scanner.push(chunk);
    held.push(chunk);
    offset += chunk.length;
    if (scanner.isJson && scanner.all.length === 0 && scanner.openAt !== undefined) continue;
    const bytes = joinBytes(held);
    const cutOut = ({ keys, start, end }: Located): Value => ({
      keys,
      bytes: bytes.subarray(start - heldFrom, end - heldFrom),
    });
    yield scanner.all.splice(0).map(cutOut);
    if (!scanner.isJson) return;
    const keptFrom = scanner.openAt ?? offset;
    [held, heldFrom] = [[bytes.subarray(keptFrom - heldFrom)], keptFrom];
  }
}

/** A last number ends only at what follows it. */
async function* endingInLineFeed(source: Rereadable): AsyncGenerator<Uint8Array> {
  yield* source.chunks();
  yield Uint8Array.of(LF);
}

async function someValue(source: Rereadable, path: Path, test: (value: Value) => boolean): Promise<boolean> {
  for await (const values of valuesAt(source, new PointerScanner(path))) if (values.some(test)) return true;
  return false;
}

/** An object with only these fields, or nothing if it has none. A field of a list is that field of each item. */
function withOnly(fields: readonly string[], bytes: Uint8Array): string | undefined {
  if (bytes[0] === ARRAY) {
    const items = membersOf(bytes).map((item) => (item.bytes[0] === OBJECT ? withOnly(fields, item.bytes) : undefined));
    return items.some(Boolean) ? `[${items.map((item) => item ?? '{}').join(',')}]` : undefined;
  }
  if (bytes[0] !== OBJECT) return undefined;
  const kept = membersOf(bytes).flatMap(({ keys: [, key = ''], bytes: value }) => {
    // A key may itself hold dots.
    const inner = fields.flatMap((field) => (field.startsWith(`${key}.`) ? field.slice(key.length + 1) : []));
    const text = fields.includes(key) ? compact(value) : inner.length > 0 && withOnly(inner, value);
    return text ? `${JSON.stringify(key)}:${text}` : [];
  });
  return kept.length > 0 ? `{${kept.join(',')}}` : undefined;
}

function membersOf(bytes: Uint8Array): Value[] {
  const scanner = new PointerScanner(['0', EVERY]);
  scanner.push(bytes);
  return scanner.all.map(({ keys, start, end }) => ({ keys, bytes: bytes.subarray(start, end) }));
}

/** The source text of a value, without the white space between its tokens. */
function compact(bytes: Uint8Array): string {
  return toText(bytes).replace(STRING_OR_SPACE, '$1');
}
