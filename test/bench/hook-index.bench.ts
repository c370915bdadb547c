// The installed hook after a compaction, on a session that read this project's sources and ran its recorded commands.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hook } from '../hosts/calls.ts';
import { afterCompaction, linesOf, recordsOfCall, transcriptOf } from '../hosts/hook-transcripts.ts';
import { root } from '../support/cli.ts';
import { atMost, miss } from './targets.ts';
import { nodeProcess, printTable, race } from './timing.ts';

const [BYTES, ROUNDS] = [20e6, 5];
/** Half of the hook's deadline. */
const TARGET_MS = 2500;

const textsUnder = (folder, ending) =>
  readdirSync(join(root, folder), { recursive: true })
    .filter((name) => name.endsWith(ending))
    .sort()
    .map((name) => ({ name, text: readFileSync(join(root, folder, name), 'utf8') }));
const [sources, logs] = [textsUnder('lib', '.ts'), textsUnder('test/fixtures/rules', '.txt')];

function callAt(at) {
  const [source, log] = [sources[at % sources.length], logs[at % logs.length]];
  const hash = (0xbe6a1d8 + at * 7919).toString(16);
  if (at % 20 === 0)
    return { command: `git commit -m "Step ${at}"`, text: `[main ${hash}] Step ${at}\n 1 file changed` };
  if (at % 2 === 0) return { command: `cat lib/${source.name}`, text: source.text };
  // No command is repeated, so that every run has to be read.
  return {
    command: `npm test -- part${at}`,
    text: log.text.replace(/^[a-z ]*\| ?/gm, ''),
    exitCode: at % 3 === 0 ? 1 : 0,
  };
}

const rows = [];
for (const host of ['claude-code', 'codex']) {
  const records = [];
  let count = 0;
  for (let size = 0; size < BYTES; count += 1) {
    const added = recordsOfCall[host](callAt(count), `call_${count}`);
    records.push(...added);
    size += Buffer.byteLength(linesOf(added));
  }
  const payload = afterCompaction(transcriptOf(records));
  const index = hook(host, payload)?.hookSpecificOutput.additionalContext ?? '';
  if (!index.includes('ref=')) miss(`the index of ${host} has no ref`);
  const job = nodeProcess([join(root, '.build/cli/trc-hook.cjs'), host], { input: JSON.stringify(payload) });
  const { time } = await race({ time: job }, ROUNDS);
  rows.push([host, count, index.length, atMost(TARGET_MS, Math.round(time), `the time for the index of ${host}`)]);
}
printTable(
  'The index of a 20 MB transcript, as a whole process',
  ['Host', 'Results', 'Characters', 'Milliseconds'],
  rows,
);
