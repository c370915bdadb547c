// An agent loop with no framework: shorten each result once, as it arrives, and offer a tool that restores.
import { createCompressor } from 'tool-result-compressor';
import { nextCall, runTests } from './test-run.mjs';

const compressor = createCompressor({ budgetChars: 1500, restoreTool: 'restore_result' });

const tools = {
  async shell({ command }) {
    const { output, exitCode } = runTests();
    return (await compressor.compress(output, { command, exitCode })).text;
  },
  async restore_result({ ref, ...selection }) {
    return (await compressor.restore(ref, { maxChars: 8000, ...selection })).text;
  },
};

const results = [];
for (let call = nextCall(results); call; call = nextCall(results)) {
  results.push(await tools[call.name](call.args));
}
