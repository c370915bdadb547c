import type { Edit, Path } from './formats/contract.ts';

export function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function valueAt(tree: unknown, path: Path): unknown {
  return path.reduce((value, key) => (typeof value === 'object' && value ? Reflect.get(value, key) : undefined), tree);
}

/** Changes `tree` in place, and returns it. */
export function applyEdit(tree: unknown, { path, value }: Edit): unknown {
  const parent = valueAt(tree, path.slice(0, -1)) as object;
  const key = path.at(-1) ?? '';
  if (value !== undefined) Reflect.set(parent, key, value);
  else if (Array.isArray(parent)) parent.splice(Number(key), 1);
  else Reflect.deleteProperty(parent, key);
  return tree;
}

const isHollow = (value: unknown): boolean =>
  value === null || (typeof value === 'object' && !(value instanceof Date) && Object.values(value).every(isHollow));

/** Whether two trees say the same. An empty table or list says nothing: in TOML and YAML it can vanish with its last member. */
export function saysTheSame(a: unknown, b: unknown): boolean {
  if (a === undefined || b === undefined || a === null || b === null) return isHollow(a ?? b ?? null);
  if (typeof a !== 'object' || typeof b !== 'object') return Object.is(a, b);
  if (a instanceof Date) return String(a) === String(b);
  return Object.keys({ ...a, ...b }).every((key) => saysTheSame(Reflect.get(a, key), Reflect.get(b, key)));
}
