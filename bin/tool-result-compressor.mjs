#!/usr/bin/env node
// Built-in modules are fetched, not imported: an import builds a whole ES module facade for each, at every start.
const { existsSync } = process.getBuiltinModule('node:fs');
const { createRequire } = process.getBuiltinModule('node:module');

const isHook = process.argv[2] === 'hook';
// Some hosts take any other status for a verdict on the tool's result, so not even a usage error may give one.
if (isHook) process.on('exit', () => (process.exitCode = 0));

// A bare `trc hook HOST` starts once per tool call, and needs nothing of the command line's frame.
const isBareHook = isHook && process.argv.length === 4 && !process.argv[3].startsWith('-');
if (isBareHook) process.argv.splice(2, 1);
const main = `${import.meta.dirname}/../.build/cli/${isBareHook ? 'trc-hook' : 'main'}.cjs`;
if (existsSync(main)) {
  createRequire(main)(main);
} else {
  console.error('trc: not built yet; run "npm run build" in the package folder');
  process.exitCode = 2;
}
