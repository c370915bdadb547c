import assert from 'node:assert/strict';
import { compilePattern } from '../../../lib/base/pattern.ts';
import { SAMPLE_CHARS } from '../../../lib/engine/contract.ts';
import { scanValue, skipSpace, Tape } from '../../../lib/engine/read/json/scan.ts';
import { holderFor, reduce as reduceHeld, withDefaults } from '../../../lib/engine/reduce.ts';
import { createFrame } from '../../../lib/operations/header.ts';

export const REF = `sha256:${'5d'.repeat(8)}`;
export const list = (count, make) => Array.from({ length: count }, (_, at) => make(at));
export const jsonLines = (records) => `${records.map((record) => JSON.stringify(record)).join('\n')}\n`;

export function reduce(text, { chunk = text.length, keep = [], drop = [], ...given } = {}) {
  const patterns = (sources) => sources.map((source) => compilePattern(source, 'keep'));
  const stated = { largestBudget: 12_000, readsDeepJsonAsLines: false, ...given };
  const options = withDefaults({ ...stated, keep: patterns(keep), drop: patterns(drop) });
  const holder = holderFor(text.slice(0, SAMPLE_CHARS), options);
  for (let at = 0; at < text.length; at += chunk) holder.push(text.slice(at, at + chunk));
  return reduceHeld(holder.finish(), text.length, options);
}

/** Without the two slips that the scanner forgives. */
export const forgiven = (text) =>
  text.replace(/"(?:[^"\\]|\\.)*"|(?<![[{,:]\s*),(?=\s*[\]}])/g, (found) =>
    found === ',' ? '' : found.replaceAll('\t', ' '),
  );

/** Whether the scanner takes all of a text for one value. */
export function scansWhole(text) {
  const { stop, isWhole } = scanValue(text, skipSpace(text, 0), new Tape(), () => {});
  return isWhole && skipSpace(text, stop) === text.length;
}

export const frameOf = (budget) => createFrame(budget, { notes: [], recovery: { ref: REF }, route: { kind: 'shell' } });

export const shorten = (text, budget, options = {}) =>
  reduce(text, { largestBudget: budget, ...options }).fit(frameOf(budget));

const TOKEN = /"(?:[^"\\]|\\.)*"|[^\s,:[\]{}"]+/g;

/** Fails unless each key and scalar is the source's own, whole or between markers. */
export function assertCopied(text, source) {
  const tokens = new Set(source.match(TOKEN));
  for (const token of text.replace(/"\[trc\]": ?"[^"]*"/g, '').match(TOKEN) ?? []) {
    if (!token.includes('[trc')) assert.ok(tokens.has(token), token);
    else
      for (const part of token.slice(1, -1).split(/\[trc: [^\]]*\](?: \[trc: [^\]]*\])?/))
        assert.ok(source.includes(part), part);
  }
}
