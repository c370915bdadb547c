#!/usr/bin/env node
// Built-in modules are fetched, not imported: an import builds a whole ES module facade for each, at every start.
const { existsSync } = process.getBuiltinModule('node:fs');
const { createRequire } = process.getBuiltinModule('node:module');

// A bare `trc hook HOST` starts once per tool call, and needs nothing of the command line's frame.
const isHook = process.argv[2] === 'hook' && process.argv.length === 4 && !process.argv[3].startsWith('-');
if (isHook) process.argv.splice(2, 1);
const main = `../.build/cli/${isHook ? 'trc-hook' : 'main'}.cjs`;
if (existsSync(new URL(main, import.meta.url))) {
  createRequire(import.meta.url)(main);
} else {
  console.error('trc: not built yet; run "npm run build" in the package folder');
  process.exitCode = 2;
}
