import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../support/cli.ts';

/** The texts of the JSON files in a folder of the project. */
export function fixturesIn(path) {
  const files = readdirSync(join(root, path)).filter((file) => file.endsWith('.json'));
  return files.map((file) => readFileSync(join(root, path, file), 'utf8'));
}
