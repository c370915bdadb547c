// The data of the benchmarks, which is read from the folder beside the checkout.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../support/cli.ts';

export const shared = process.env.TRC_SHARED ?? join(root, '../shared');
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** The logs of 19 real CI jobs, one after another. */
export function joinedLogs() {
  const parent = join(shared, 'corpus/logdx');
  const folders = readdirSync(parent, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return Buffer.concat(folders.map(({ name }) => readFileSync(join(parent, name, 'raw.log'))));
}
