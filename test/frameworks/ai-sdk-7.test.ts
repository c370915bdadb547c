import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as sdk from 'ai7';
import { MockLanguageModelV4 } from 'ai7/test';
import { build } from 'esbuild';
import { root, scratch } from '../support/cli.ts';
import { aiSdkSuite } from './ai-sdk-suite.ts';

// Version 7 is installed as `ai7`, so the adapter is built again with that in the place of `ai`.
const outfile = join(scratch(), 'adapter.mjs');
const toVersion7 = {
  name: 'version-7',
  setup: ({ onResolve }) => onResolve({ filter: /^ai$/ }, () => ({ path: import.meta.resolve('ai7'), external: true })),
};
const entryPoints = [join(root, 'lib/frameworks/ai-sdk.ts')];
await build({ entryPoints, outfile, bundle: true, format: 'esm', plugins: [toVersion7] });

aiSdkSuite(sdk, MockLanguageModelV4, await import(pathToFileURL(outfile).href));
