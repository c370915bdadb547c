// Runs each *.bench.ts whose name holds one of the arguments, or all. Each prints Markdown.
import { readdirSync } from 'node:fs';

const filters = process.argv.slice(2);
const files = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith('.bench.ts'))
  .filter((file) => filters.length === 0 || filters.some((filter) => file.includes(filter)));
if (files.length === 0) throw new Error(`no benchmark matches ${filters.join(', ')}`);
for (const file of files.sort()) await import(`./${file}`);
