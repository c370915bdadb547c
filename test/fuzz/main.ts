// npm run fuzz -- TARGET [SECONDS] [FOLDER]: mutates inputs, and goes on from those that reach new blocks of `lib/`.
// FOLDER keeps the corpus for the next run, and the smallest input found for each fault.
//
// This stands in for Jazzer.js, which does not run on Debian 12, the system of CI: the native add-on of 4.0.0 needs
// glibc 2.38 where there is 2.36, and comes without its sources. A target's `fuzz(bytes)` is what Jazzer.js expects.
import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { watchCoverage } from './coverage.ts';
import { mutated, shrunk } from './mutate.ts';

const SLOW_MS = 3000;
/** Reading the coverage takes longer than most inputs do, so it is read for each only when a batch did something new. */
const BATCH = 16;

const names = readdirSync(join(import.meta.dirname, 'targets')).map((file) => file.replace(/\.ts$/, ''));
const [name, seconds = '120', given] = process.argv.slice(2);
if (!names.includes(name)) throw new Error(`TARGET must be one of ${names.join(', ')}`);
const folder = resolve(given ?? mkdtempSync(join(tmpdir(), 'trc-fuzz-')), name);
const corpusFolder = join(folder, 'corpus');
mkdirSync(corpusFolder, { recursive: true });

const reachedMore = await watchCoverage(new URL('../../lib/', import.meta.url).href);
const { seeds, words, fuzz } = await import(`./targets/${name}.ts`);
const nameOf = (content) => createHash('sha256').update(content).digest('hex').slice(0, 12);

/** What went wrong, if anything did. Faults thrown from one place count as one. */
async function faultOf(input) {
  const start = process.cpuUsage();
  try {
    await fuzz(input);
    if (process.cpuUsage(start).user > SLOW_MS * 1000) throw new Error(`took over ${SLOW_MS} ms`);
  } catch (error) {
    return { error, place: error.stack.match(/^ +at .*\.ts:\d+/m)?.[0] ?? error.message };
  }
}

const corpus = [];
const places = new Set();
const seen = { byInputs: new Set(), byBatches: new Set() };

async function isSound(input) {
  // An input that never returns is found here once the run is stopped.
  writeFileSync(join(folder, 'latest'), input);
  const fault = await faultOf(input);
  if (fault && !places.has(fault.place)) await report(input, fault);
  return !fault;
}

async function keepIfNew(input) {
  if (!(await isSound(input)) || !(await reachedMore(seen.byInputs))) return;
  corpus.push(input);
  writeFileSync(join(corpusFolder, nameOf(input)), input);
}

async function report(input, fault) {
  places.add(fault.place);
  const smallest = await shrunk(input, async (smaller) => (await faultOf(smaller))?.place === fault.place);
  const path = join(folder, `fault-${nameOf(smallest)}`);
  writeFileSync(path, smallest);
  console.log(`\n${path}: ${JSON.stringify(smallest.toString())}\n${((await faultOf(smallest)) ?? fault).error.stack}`);
}

const saved = readdirSync(corpusFolder).map((file) => readFileSync(join(corpusFolder, file)));
for (const input of [...seeds(), ...saved]) await keepIfNew(Buffer.from(input));
// Time on the processor, so that a busy machine does not cut a run short.
const secondsUsed = () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;
const end = secondsUsed() + Number(seconds);
let runs = 0;
for (; corpus.length > 0 && secondsUsed() < end; runs += BATCH) {
  const batch = Array.from({ length: BATCH }, () => mutated(corpus, words));
  for (const input of batch) await isSound(input);
  if (await reachedMore(seen.byBatches)) for (const input of batch) await keepIfNew(input);
}

console.log(`\n${name}: ${runs} runs, ${corpus.length} inputs kept, ${places.size} faults, in ${folder}`);
process.exitCode = places.size > 0 ? 1 : 0;
