#!/usr/bin/env node
// CommonJS, because Node takes a quarter longer to start an ES module.
const { existsSync } = require('node:fs');

const isHook = process.argv[2] === 'hook';
// Some hosts take any other status for a verdict on the tool's result, so not even a usage error may give one.
if (isHook) process.on('exit', () => (process.exitCode = 0));

// A bare `trc hook HOST` starts once per tool call, and needs nothing of the rest of the command line.
const isBareHook = isHook && process.argv.length === 4 && !process.argv[3].startsWith('-');
if (isBareHook) process.argv.splice(2, 1);
const main = `${__dirname}/../.build/cli/${isBareHook ? 'trc-hook' : 'main'}.cjs`;
if (existsSync(main)) {
  require(main);
} else {
  console.error('trc: not built yet; run "npm run build" in the package folder');
  process.exitCode = 2;
}
