// Whole processes on generated JSON, beside one that only parses it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SAMPLES } from '../engine/json/samples.ts';
import { bin, scratch } from '../support/cli.ts';
import { measure } from './measure.ts';
import { nodeProcess, printTable, race } from './timing.ts';

const MB = 1_000_000;
const folder = scratch();

function fileOf(name, text) {
  const path = join(folder, name);
  writeFileSync(path, text);
  return path;
}

function documentOf(megabytes) {
  const items = JSON.stringify(JSON.parse(SAMPLES.pods.text()).items).slice(1, -1);
  const copies = Math.ceil((megabytes * MB) / items.length);
  return fileOf(`${megabytes}.json`, `{"items":[${Array(copies).fill(items).join(',')}]}`);
}

const log = SAMPLES.service.text();
const files = {
  small: documentOf(10),
  large: documentOf(100),
  lines: fileOf('100.jsonl', log.repeat(Math.ceil((100 * MB) / log.length))),
};
const compress = (path) => nodeProcess([bin, 'compress', path]);
const parse = nodeProcess(['-e', "JSON.parse(require('node:fs').readFileSync(process.argv[1], 'utf8'))", files.small]);
const ms = await race(
  { parse, small: compress(files.small), large: compress(files.large), lines: compress(files.lines) },
  3,
);

const row = (title, name, ratio, target) => [
  title,
  Math.round(ms[name]),
  ratio,
  target,
  measure(['compress', files[name]]).peakMiB,
];
printTable(
  'JSON',
  ['input', 'ms', 'ratio', 'target', 'peak MiB'],
  [
    row('document, 10 MB', 'small', `${(ms.small / ms.parse).toFixed(1)} times parsing it`, 'at most 5'),
    row('document, 100 MB', 'large', `${(ms.large / ms.small).toFixed(1)} times 10 MB`, 'at most 12'),
    row('JSON Lines, 100 MB', 'lines', `${(ms.lines / ms.large).toFixed(1)} times the document`, 'at most 200 MiB'),
  ],
);
