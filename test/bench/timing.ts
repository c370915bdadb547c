import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bareEnv } from '../support/cli.ts';

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * The median milliseconds of each job, by name. Jobs take turns, so that a busy moment slows them all alike. A job
 * does its set-up, which is not timed, and returns the function to time.
 */
export async function race(jobs, rounds) {
  const times = Object.fromEntries(Object.keys(jobs).map((name) => [name, []]));
  for (let round = 0; round <= rounds; round += 1) {
    for (const [name, job] of Object.entries(jobs)) {
      const work = await job();
      const start = performance.now();
      await work();
      // The first round only warms the file cache.
      if (round > 0) times[name].push(performance.now() - start);
    }
  }
  return Object.fromEntries(Object.entries(times).map(([name, values]) => [name, median(values)]));
}

/** A job that runs Node with an empty store and none of the caller's environment. */
export function nodeProcess(args, { input, status = 0, node = process.execPath, settings } = {}) {
  return () => {
    const env = bareEnv();
    if (settings) {
      mkdirSync(env.TRC_HOME);
      writeFileSync(join(env.TRC_HOME, 'config.json'), JSON.stringify(settings));
    }
    return () => {
      const done = spawnSync(node, args, { env, input, cwd: env.HOME, maxBuffer: 1 << 30 });
      if (done.status !== status) throw new Error(`${args.join(' ')} exited ${done.status}: ${done.stderr}`);
    };
  };
}

export function tableOf(head, rows) {
  const line = (cells) => `| ${cells.join(' | ')} |`;
  return [line(head), line(head.map(() => '---')), ...rows.map(line)].join('\n');
}

export function printTable(title, head, rows) {
  console.log(`\n## ${title}\n\n${tableOf(head, rows)}`);
}
