// The file of `--record`. The input is what the file holds already, and also the output that is recorded.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toText } from '../../../lib/base/bytes.ts';
import { Recorder } from '../../../lib/cli/record.ts';
import { parseDocument } from '../../../lib/pack/document.ts';
import { scratch } from '../../support/cli.ts';
import { partsOf, pick, unlessRefused } from '../input.ts';

export { seeds, words } from './pack.ts';

const file = join(scratch(), 'results.json');

export async function fuzz(data) {
  const { dials, bytes } = partsOf(data);
  writeFileSync(file, bytes);
  const id = pick(dials[1], ['new', 'z', '¶']);
  const recorder = new Recorder({ record: file, id }, 'tool');
  for await (const chunk of recorder.watch([bytes])) assert.equal(chunk, bytes);
  const isWritten = await unlessRefused(() => recorder.end(pick(dials[2], [0, 1]), undefined).then(() => true));
  if (!isWritten) return assert.ok(readFileSync(file).equals(bytes), 'a refused file was changed');

  const before = bytes.length > 0 ? JSON.parse(toText(bytes).replace(/^\ufeff/, '')).results : [];
  const after = JSON.parse(readFileSync(file, 'utf8'));
  const others = (results) =>
    JSON.stringify(
      results
        .filter((result) => result.id !== id)
        .map((result) => parseDocument({ schemaVersion: '1', results: [result] })),
    );
  assert.equal(others(parseDocument(after).results), others(before));
  assert.equal(after.results.filter((result) => result.id === id).length, 1);
}
