// Replays `fixtures/hosts/<host>.json`. In a payload `OUTPUT` stands for a tool's text, and in a reply `SHORT` for ours.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { test } from 'node:test';
import { hostNames, loadHost } from '../../lib/hosts/index.ts';
import { planInstall, planUninstall } from '../../lib/hosts/install/plan.ts';
import { hostSetups } from '../../lib/hosts/setups.ts';
import { root } from '../support/cli.ts';

const place = {
  scope: 'user',
  home: '/home/dev',
  project: '/home/dev/shop',
  env: {},
  hook: ['/bin/node', '/opt/trc/trc-hook.cjs'],
  server: ['/bin/node', '/opt/trc/tool-result-compressor.mjs', 'mcp'],
  storeVariables: ['TRC_HOME'],
  path: resolve,
  realPath: String,
  list: () => [],
  read: () => undefined,
};
const choices = { policy: 'balanced', noFailureTrap: false, codexDirectTools: true };

for (const name of hostNames) {
  const { events, settings } = JSON.parse(readFileSync(join(root, `test/fixtures/hosts/${name}.json`), 'utf8'));
  const host = await loadHost(name);

  for (const [title, { payload, transcriptLine, kind, facts = {}, reply }] of Object.entries(events)) {
    test(`${name}: ${title}`, () => {
      const event = host.decode(payload);
      assert.equal(event.kind, kind);
      const decoded = event.result?.transcript?.complete(transcriptLine).result ?? event.result ?? event;
      for (const [key, value] of Object.entries(facts)) assert.deepEqual(decoded[key] ?? null, value, key);
      if (kind === 'result') assert.deepEqual(decoded.reply('SHORT'), reply);
    });
  }

  test(`${name}: settings before and after`, () => {
    for (const [file, { before, after }] of Object.entries(settings)) {
      const target = hostSetups[name].setup(place, choices).files.find((one) => one.file === file);
      const installed = planInstall(target, { text: before.join('\n'), missingFolders: [] });
      assert.deepEqual(installed.after.split('\n'), after);
      assert.equal(planUninstall(target, { text: installed.after, missingFolders: [] }).after, before.join('\n'));
    }
  });
}
