#!/usr/bin/env node
// The same program as trc.cjs. Hosts' settings hold this path, so it never changes.
process.getBuiltinModule('node:module').createRequire(import.meta.url)('./trc.cjs');
