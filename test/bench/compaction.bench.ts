// How many of the names that an agent goes on to use are in its host's summary, or in our index.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { indexOf } from '../../lib/history/compaction.ts';
import { readConversation } from '../../lib/history/conversation.ts';
import { memoryStore } from '../../lib/store/memory.ts';
import { shared } from './cases.ts';
import { atMost } from './targets.ts';
import { printTable } from './timing.ts';

const FOLDER = join(shared, 'corpus/conversations');
const NEXT_TURNS = 30;
const MOST_LOST = 0.15;
const SETTINGS = { chars: 8000, restoreTool: 'restore', secrets: 'mask', pin: [], skipTools: [] };

const flat = (value) =>
  value && typeof value === 'object' ? Object.values(value).map(flat).join('\n') : `${value ?? ''}`;
const textOf = ({ text = '', calls = [] }) => `${text}\n${flat(calls.map(({ input }) => input))}`;

function visit(line, visitor) {
  if (line.role === 'tool') visitor.text({ callId: line.id, text: line.text, failed: line.isError });
  else visitor.said(line.role === 'user' ? 'user' : 'model', line.text);
  for (const { id, tool, input } of line.calls ?? []) visitor.call(id, tool, input);
  return line;
}

/** The old context's names that the agent goes on to write, and of those the ones that nothing has shown it again. */
function usedAfter(lines, at, namesIn) {
  const start = lines.findLastIndex(({ role }, index) => index < at && role === 'compaction') + 1;
  const old = new Set(lines.slice(start, at).flatMap((line) => [...namesIn(textOf(line))]));
  const [used, unseen, shownAgain] = [new Set(), new Set(), new Set()];
  let turns = 0;
  for (const line of lines.slice(at + 2)) {
    turns += Number(line.role === 'assistant');
    if (line.role === 'compaction' || turns > NEXT_TURNS) break;
    for (const name of [...namesIn(textOf(line))].filter((one) => old.has(one))) {
      if (line.role !== 'assistant') shownAgain.add(name);
      else if (used.add(name) && !shownAgain.has(name)) unseen.add(name);
    }
  }
  return [[...used], [...unseen]];
}

async function main() {
  const { namesIn } = await import(pathToFileURL(join(shared, 'tools/names.mjs')).href);
  const rows = ['used', 'used before it was shown again'].map((title) => ({ title, names: 0, held: [0, 0, 0] }));
  let compactions = 0;
  for (const file of readdirSync(FOLDER).filter((name) => name.endsWith('.jsonl.gz'))) {
    const jsonLines = gunzipSync(readFileSync(join(FOLDER, file))).toString();
    const lines = JSON.parse(`[${jsonLines.trimEnd().replaceAll('\n', ',')}]`);
    for (const [at, { role }] of lines.entries()) {
      if (role !== 'compaction' || lines[at + 1]?.role !== 'user') continue;
      compactions += 1;
      const summary = lines[at + 1].text;
      const conversation = readConversation(lines.slice(0, at), visit, console.error);
      const indexWith = (known) => indexOf(conversation, { ...SETTINGS, summary: known }, memoryStore());
      const held = ['', await indexWith(summary), await indexWith()].map((index) => namesIn(`${summary}\n${index}`));
      usedAfter(lines, at, namesIn).forEach((names, nth) => {
        rows[nth].names += names.length;
        rows[nth].held = rows[nth].held.map((sum, way) => sum + names.filter((name) => held[way].has(name)).length);
      });
    }
  }
  printTable(
    `Names of the old context in the ${NEXT_TURNS} turns after ${compactions} compactions`,
    ['', 'names', 'in the summary', 'or in the index', 'or in one that has not seen the summary', 'lost'],
    rows.map(({ title, names, held }) => [
      title,
      names,
      ...held.map((count) => (count / names).toFixed(3)),
      atMost(MOST_LOST, 1 - held[1] / names, `compaction, names ${title}`),
    ]),
  );
}

if (existsSync(FOLDER)) await main();
else console.log(`\nCompactions were skipped: there is no ${FOLDER}`);
