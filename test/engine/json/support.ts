import assert from 'node:assert/strict';
import { compilePattern } from '../../../lib/base/pattern.ts';
import { createFrame } from '../../../lib/operations/header.ts';
import { SAMPLE_CHARS } from '../../../lib/engine/contract.ts';
import { jsonReducerFor } from '../../../lib/reduce/json/index.ts';

export const REF = `sha256:${'5d'.repeat(8)}`;
export const list = (count, make) => Array.from({ length: count }, (_, at) => make(at));
export const jsonLines = (records) => `${records.map((record) => JSON.stringify(record)).join('\n')}\n`;

/** Stands in for the reducer of logs, and tells what it was handed. */
function recorder() {
  let handedOver = '';
  const push = (text) => {
    handedOver += text;
  };
  return {
    push,
    finish: () => ({
      family: 'log',
      handedOver,
      fit: (frame) => ({ text: frame.header({ kept: '', notes: [], selectors: 'lines' }, 400) }),
    }),
  };
}

export function reduce(text, { chunk = text.length, keep = [], drop = [], ...given } = {}) {
  const patterns = (sources) => sources.map((source) => compilePattern(source, 'keep'));
  const defaults = {
    errorLines: 40,
    maxDepth: 512,
    largestBudget: 12_000,
  };
  const options = { ...defaults, ...given, keep: patterns(keep), drop: patterns(drop), checkTime() {} };
  const reducer = jsonReducerFor(text.slice(0, SAMPLE_CHARS), options, recorder) ?? recorder();
  for (let at = 0; at < text.length; at += chunk) reducer.push(text.slice(at, at + chunk));
  return reducer.finish();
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
