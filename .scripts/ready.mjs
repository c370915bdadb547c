// Makes a clone runnable: installs what is missing, and builds unless the build is whole and up to date.
import { installTools } from './install-tools.mjs';
import { isBuildCurrent } from './stamp.mjs';

installTools();
if (!isBuildCurrent()) {
  // Not a static import: the builders need the packages that were installed a moment ago.
  const { build } = await import('./build.mjs');
  await build();
}
