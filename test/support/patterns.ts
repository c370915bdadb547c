import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './cli.ts';

const lib = join(root, 'lib');
/** It compiles the matchers in a user's own settings, as Gemini does. */
const USERS = join('hosts', 'gemini', 'other-hooks.ts');
const COMMENT = /^ *(?:\/\/|\/?\*).*|(?<=,) \/\/ .*/gm;
/** A slash where a value may start, and so no division. */
const LITERAL =
  /(?<=(?:[(,=:?!&|[>]|\breturn)\s*)\/((?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\[\n])+)\/([dgimsuy]*)(?=[\s.,;)\]])/g;

/** Every regular expression of `lib/`, with its file. It must run before anything else has imported them. */
export async function builtInPatterns() {
  const files = readdirSync(lib, { recursive: true }).filter((file) => /\.[jt]s$/.test(file));
  const sources = files.sort().map((file) => [file, readFileSync(join(lib, file), 'utf8').replace(COMMENT, '')]);
  const written = sources.flatMap(([file, source]) =>
    [...source.matchAll(LITERAL)].map(([, body, flags]) => ({ file, pattern: new RegExp(body, flags) })),
  );
  const composing = sources.flatMap(([file, source]) => (source.includes('new RegExp(') && file !== USERS ? file : []));
  const composed = await patternsMadeBy(async () => {
    for (const file of composing) await import(join(lib, file));
    // Others are made on first use: for credentials, time stamps, markup, queries, folds and `pack`.
    const { shorten } = await import('./shorten.ts');
    for (const group of (await import('../../lib/secrets/rules.ts')).ruleGroups()) group.rules();
    (await import('../../lib/operations/keep.ts')).maskText('name: pass\x1b[mword\nvalue: hunter^[[m22\n');
    const stamps = ['2026-01-02T03:04:05.1234567Z', 'job\tstep\t2026-01-02T03:04:05.1234567Z', '03:04:05'];
    for (const stamp of stamps) shorten(`${stamp} password=hunter22\n`.repeat(9), { budgetChars: 99 });
    const lines = Array.from({ length: 30_000 }, (_, at) => `ERROR order ${at} of <語>${at % 999 ? '' : ' refund'}\n`);
    for (const query of ['order refund', '語 on 2026-11-03'])
      shorten(lines.join(''), { budgetChars: 999, query, family: 'listing' });
    shorten(JSON.stringify({ log: 'a step\nerror: no room\n'.repeat(99) }), { budgetChars: 400 });
    const { pack } = await import('../../lib/api/compressor.ts');
    const sections = [{ name: 'error', kind: 'failure', priority: 0, text: ' no' }];
    pack({ schemaVersion: '1', results: [{ id: 'a', tool: 't', status: 'failed', sections }] }, { budgetChars: 999 });
  });
  const missed = composing.filter((file) => !composed.some((found) => found.file === file));
  if (missed.length > 0) throw new Error(`no pattern was seen being made in ${missed.join(', ')}`);
  return [...new Map([...written, ...composed].map((found) => [found.file + found.pattern, found])).values()];
}

async function patternsMadeBy(work) {
  const made = [];
  const Native = RegExp;
  globalThis.RegExp = new Proxy(Native, {
    construct(_, args) {
      const pattern = new Native(...args);
      const caller = new Error().stack.split('\n')[2];
      if (caller.includes(lib)) made.push({ file: caller.split(`${lib}/`)[1].split(':')[0], pattern });
      return pattern;
    },
  });
  await work().finally(() => {
    globalThis.RegExp = Native;
  });
  return made;
}
