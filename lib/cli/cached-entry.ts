import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

/**
 * Runs a large bundle from the bytecode that the build saved for it, which spares a process the parsing. Bytecode
 * belongs to one Node version; under any other the source is compiled as usual.
 */
export function loadCached(name: string, module: NodeJS.Module, require: NodeJS.Require): void {
  const filename = join(import.meta.dirname, `${name}.source`);
  const bytecode = join(import.meta.dirname, `${name}.${process.version}-${process.arch}`);
  const cachedData = existsSync(bytecode) ? readFileSync(bytecode) : undefined;
  const run = new Script(readFileSync(filename, 'latin1'), { filename, cachedData }).runInThisContext();
  run(module, module.exports, require, import.meta.dirname);
}
