// A report is a list in which most records are failures. That a record failed then says little, and its kind says more.
import type { Field } from './field.ts';
import { factOf } from './keys.ts';
import { comesWhole, isFailing, namesOf, pathTo } from './members.ts';
import type { Trait } from './signals.ts';
import type { Entry } from './tally.ts';
import { isScalar, type Node, type Tree } from './tree.ts';
import { GRADE, WEIGHTS } from './weights.ts';

const FEWEST_RECORDS = 8;
/** The most values for each record that a field of kinds has, if its key says that it is one and if not. */
const MOST_VARIED = { named: 0.8, unnamed: 0.3 } as const;

/** Adds a trait for each kind of record in a report, and lowers the failures that so many have. */
export function withKindsOfFailure(traits: readonly Trait[], root: Field): Trait[] {
  const reports = [root, ...recordFieldsIn(root)].filter(isReport).map(ownFieldsOf);
  const sorted = reports.map((fields) => ({ fields, kinds: kindFieldsAmong(fields) }));
  const crowded = new Set(sorted.flatMap(({ fields, kinds }) => (kinds.length > 0 ? fields : [])));
  return [
    ...traits.map((trait) =>
      trait.reason === 'failure' && crowded.has(trait.field) ? { ...trait, worth: worthInReport(trait) } : trait,
    ),
    ...sorted.flatMap(({ kinds }) => kinds).flatMap(kindTraitsOf),
  ];
}

/** A rare state, such as one `fatal` among errors, still marks its record out. */
function worthInReport({ field, count, worth }: Trait): number {
  if (2 * count > field.count) return WEIGHTS.report.shared;
  return isWording(field) ? WEIGHTS.report.wording : worth;
}

function kindTraitsOf(field: Field): Trait[] {
  const { kind, rarity } = WEIGHTS.report;
  return valuesOf(field).map(({ spots, count }) => ({
    reason: 'failure',
    isKind: true,
    worth: kind + rarity / Math.sqrt(count),
    field,
    spots,
    count,
  }));
}

function recordFieldsIn(field: Field): Field[] {
  return field.children.flatMap((child) => {
    const isRecord = child === field.items || (field.isMap && child === field.unnamed);
    return isRecord ? [child, ...recordFieldsIn(child)] : recordFieldsIn(child);
  });
}

/** The fields that stand at most once in a record. */
function ownFieldsOf(record: Field): Field[] {
  return [...record.named.values()].flatMap((field) => [field, ...ownFieldsOf(field)]);
}

function isReport(record: Field): boolean {
  const { objects } = record;
  return objects >= FEWEST_RECORDS && ownFieldsOf(record).some((field) => 2 * total(failuresOf(field)) > objects);
}

/** Codes and rules, or else the errors themselves or, where those do not differ, any text with few values. */
function kindFieldsAmong(fields: readonly Field[]): Field[] {
  const named = fields.filter((field) => factOf(field.key) === 'kind' && hasFewValues(field, MOST_VARIED.named));
  if (named.length > 0) return named;
  const errors = fields.filter((field) => isWording(field) && failuresOf(field).length > 1);
  const isText = (field: Field): boolean =>
    !field.spread && field.role !== 'time' && !factOf(field.key) && failuresOf(field).length === 0;
  const others = errors.length > 0 ? errors : fields.filter(isText);
  return others.filter((field) => hasFewValues(field, MOST_VARIED.unnamed));
}

/** A table that counts under half of its field's values has overflowed. */
function hasFewValues(field: Field, share: number): boolean {
  const values = valuesOf(field);
  return values.length > 1 && values.length <= share * total(values) && 2 * total(values) > field.count;
}

const isWording = ({ role }: Field): boolean => role === 'error' || role === 'message';
const total = (entries: readonly Entry[]): number => entries.reduce((sum, { count }) => sum + count, 0);
const failuresOf = (field: Field): Entry[] => valuesOf(field).filter(({ grade }) => grade === GRADE.failure);
const valuesOf = ({ tally }: Field): Entry[] =>
  [...tally.entries.values()].filter(({ kind }) => kind === 'word' || kind === 'phrase');

/** A record's scalars outside its lists, the outer ones first. Where a span ends is not where it is. */
function ownValuesOf(tree: Tree, record: Node): Node[] {
  const nodes = [record];
  for (const node of nodes) {
    if (node.kind !== 'object' || factOf(node.key) === 'end') continue;
    for (const member of tree.membersOf(node)) if (!member.isItem) nodes.push(member);
  }
  return nodes.filter(isScalar);
}

/** The first value that says that a record failed. */
export function failureOf(tree: Tree, record: Node): Node | undefined {
  return ownValuesOf(tree, record).find(isFailing);
}

/** What a record of a report is shown with: its name, failure, message, file and line, parents first. */
export function factsOf(tree: Tree, record: Node, budget: number): Node[] {
  const values = ownValuesOf(tree, record);
  const message = values.find(({ field }) => field.role === 'message');
  const places = ['file', 'line'].map((fact) => values.find(({ key }) => factOf(key) === fact));
  return [...namesOf(tree, record, 1), values.find(isFailing), message, ...places]
    .filter((node) => node !== undefined)
    .flatMap(pathTo)
    .flatMap((node) => (node.depth > record.depth && comesWhole(tree, node, budget) ? tree.wholeOf(node) : node));
}
