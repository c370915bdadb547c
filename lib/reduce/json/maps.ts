import type { Field } from './field.ts';

const FEWEST = { objects: 6, arrays: 12, scalars: 30 } as const;
const MOST_ARE = 0.8;

/** Finds the objects that are used as maps, and pools their members so that these are compared as an array's are. */
export function poolMaps(field: Field): void {
  const members = membersOfMap(field);
  if (members.length > 0) {
    field.isMap = true;
    for (const member of members) {
      field.named.delete(member.key);
      field.anyMember().absorb(member);
    }
  }
  for (const child of field.children) poolMaps(child);
}

function membersOfMap(field: Field): Field[] {
  const named = [...field.named.values()];
  const areMost = (some: readonly Field[], fewest: number): boolean =>
    some.length >= Math.max(fewest, MOST_ARE * named.length);
  const objects = named.filter((member) => member.objects > 0);
  if (areMost(objects, FEWEST.objects) && shareKeys(objects)) return objects;
  const arrays = named.filter((member) => member.arrays > 0);
  if (areMost(arrays, FEWEST.arrays)) return arrays;

  // A key that most objects have is part of a record, however many there are.
  const isOneOff = (member: Field): boolean => member.count <= Math.max(1, field.objects / 4);
  const scalars = named.filter((member) => member.objects + member.arrays === 0 && isOneOff(member));
  return areMost(scalars, FEWEST.scalars) ? scalars.filter(({ role }) => role !== 'error' && role !== 'paging') : [];
}

function shareKeys(objects: readonly Field[]): boolean {
  const holders = new Map<string, number>();
  for (const { named } of objects) for (const key of named.keys()) holders.set(key, (holders.get(key) ?? 0) + 1);
  return [...holders.values()].some((count) => count >= 0.6 * objects.length);
}
