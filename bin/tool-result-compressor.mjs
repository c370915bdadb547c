#!/usr/bin/env node
// Built-in modules are fetched, not imported: an import builds a whole ES module facade for each, at every start.
const { existsSync } = process.getBuiltinModule('node:fs');
const { createRequire } = process.getBuiltinModule('node:module');

const main = '../.build/cli/main.cjs';
if (existsSync(new URL(main, import.meta.url))) {
  createRequire(import.meta.url)(main);
} else {
  console.error('trc: not built yet; run "npm run build" in the package folder');
  process.exitCode = 2;
}
