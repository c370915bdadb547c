// Twenty parallel calls share one budget, and the one that failed gets the room.
import { pack, toResult } from 'tool-result-compressor';
import { runTests } from './test-run.mjs';

const results = Array.from({ length: 20 }, (_, shard) => {
  const run = shard === 13 ? runTests() : { output: 'PASS test/cart/total.test.js\n'.repeat(300), exitCode: 0 };
  return toResult({ id: `shard-${shard}`, tool: 'npm test', ...run });
});

const { compressed } = pack({ schemaVersion: '1', results }, { budgetChars: 3000, evidence: 'excerpt' });
console.log(compressed.text);
