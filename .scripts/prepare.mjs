// npm runs this before it packs the project, and so whenever the project is installed from git.
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, root } from './install-tools.mjs';
import './ready.mjs';

// For `npm install --global git+…`, npm runs a second global install inside a temporary clone. That one links the
// clone into the global folder, the real package is unpacked through the link, and then the clone is deleted. With a
// real folder in the link's place the package survives. The variable is how npm marks that inner run; without it, a
// link to this folder is somebody's `npm link`.
const { _PACOTE_NO_PREPARE_: isGitInstall, npm_config_global_prefix: prefix } = process.env;
if (isGitInstall && prefix) {
  const globalModules = join(prefix, process.platform === 'win32' ? 'node_modules' : 'lib/node_modules');
  const installed = join(globalModules, readJson('package.json').name);
  if (isLinkToThisClone(installed)) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
}

function isLinkToThisClone(path) {
  return existsSync(path) && lstatSync(path).isSymbolicLink() && realpathSync(path) === realpathSync(root);
}
