// Makes a clone runnable: installs what is missing, then builds.
import { installTools } from './install-tools.mjs';

installTools();
const { build } = await import('./build.mjs');
await build();
