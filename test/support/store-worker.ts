// One process of a stress test: `churn FIRST_SEED` or `write FIRST_SEED`, on the store that its environment names.
import { writeSync } from 'node:fs';
import { diskStore } from '../../lib/store/index.ts';
import { contentOf, get, put, refOf } from './store.ts';

const CHURN_ROUNDS = 25;
const SHARED_SEEDS = 24;

const store = diskStore();
const say = (line) => writeSync(1, `${line}\n`);

/** Writes and reads the originals that the other workers write and read. */
async function churn(first) {
  for (let round = 0; round < CHURN_ROUNDS; round += 1) {
    const ref = await put(store, contentOf((first + round) % SHARED_SEEDS));
    await store.record({ kind: 'shortened', tool: 'worker', ref, charsIn: 10, charsOut: 1 });
    const wanted = contentOf((first * 7 + round * 5) % SHARED_SEEDS);
    const verdict = (bytes) => (bytes.equals(wanted) ? 'right' : 'wrong');
    say(await get(store, refOf(wanted)).then(verdict, (error) => error.code));
  }
}

/** Writes until it is killed. */
async function write(first) {
  for (let seed = first; ; seed += 1) say(`${seed} ${await put(store, contentOf(seed))}`);
}

await { churn, write }[process.argv[2]](Number(process.argv[3]));
