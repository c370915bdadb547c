// Whole processes on generated JSON, beside one that only parses it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SAMPLES } from '../engine/json/samples.ts';
import { bin, scratch } from '../support/cli.ts';
import { measure } from './measure.ts';
import { atMost } from './targets.ts';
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

const peakOf = (name) => measure(['compress', files[name]]).peakMiB;
const ratios = {
  small: `${atMost(5, ms.small / ms.parse, 'json, 10 MB against parsing it')} times parsing it`,
  large: `${atMost(12, ms.large / ms.small, 'json, 100 MB against 10 MB')} times 10 MB`,
  lines: `${(ms.lines / ms.large).toFixed(2)} times the document`,
};
const row = (title, name, peak = peakOf(name)) => [title, Math.round(ms[name]), ratios[name], peak];
printTable(
  'JSON',
  ['input', 'ms', 'ratio', 'peak MiB'],
  [
    row('document, 10 MB', 'small'),
    row('document, 100 MB', 'large'),
    row('JSON Lines, 100 MB', 'lines', atMost(200, peakOf('lines'), 'json, peak MiB on 100 MB of JSON Lines')),
  ],
);
