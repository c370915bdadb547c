import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { hookEntry } from '../../lib/hosts/common/commands.ts';
import { SettingsDocument } from '../../lib/hosts/install/document.ts';
import { planInstall, planUninstall } from '../../lib/hosts/install/plan.ts';

const server = (...path) => ({
  kind: 'server',
  path,
  fields: { command: 'node', args: ['/a/tool-result-compressor.mjs'] },
});
const item = (value, ...path) => ({ kind: 'item', path, value });
const entries = {
  json: [hookEntry('PostToolUse', ['/a/trc-hook.cjs']), server('mcp', 'trc'), item('mcp__trc', 'permissions', 'allow')],
  toml: [server('mcp_servers', 'trc'), item('functions', 'features', 'code_mode', 'direct')],
  yaml: [item('tool-result-compressor', 'plugins', 'enabled')],
};
const targetOf = (format) => ({ file: 'settings', format, entries: entries[format] });
const install = (format, text, receipt) => planInstall(targetOf(format), { text, receipt, missingFolders: [] });
const uninstall = (format, text, receipt) =>
  planUninstall(targetOf(format), { text, receipt, missingFolders: [] }).after;

const originals = {
  json: [
    '{}\n',
    '{"model":"a"}',
    '{\n\t// why\n\t"model": "a" // trailing\n}\n',
    '{\n    "permissions": { "allow": ["Bash", /* mine */ "Read"] },\n    "mcp": {\n        "a": {},\n    },\n}\n',
    '{\n  "hooks": {\n    "PostToolUse": [\n      { "hooks": [{ "command": "lint" }] }\n      // last\n    ]\n  }\n}\n',
    '{\n  "hooks": {},\n  "permissions": {\n    "allow": [\n      "mcp__trc"\n    ]\n  },\n  "n": 1.10\n}\n',
    '// head\n{\n  // nothing yet\n}\n',
  ],
  toml: [
    'model = "a" # why\nn = 1.0\nbig = 9007199254740993\nday = 1979-05-27\n',
    '[mcp_servers.a]\ncommand = "b"\n\n# tail\n[features]\nx = true\n# end\n',
    'mcp_servers = { a = { command = "b" } }\n',
    '[features.code_mode]\ndirect = [\n  "mine", # why\n]\n',
    '[features.code_mode]\ndirect = ["functions"]\n',
    '[features.code_mode]\nenabled = true\n# why\n\n[other]\ntext = """\n[mcp_servers]\n"""\n',
    '[features.code_mode]\nenabled = true\n# why\n',
  ],
  yaml: [
    'model:\n    name: a   # why\n',
    '# only a comment\n',
    'plugins:\n    enabled:\n    - theirs # why\n    # more\n    disabled: []\nmodel: "é"\n',
    'plugins:\n  disabled:\n    - theirs\nnote: |\n  text\n',
    'plugins:\n  enabled: [theirs]\n',
    'plugins:\n  enabled: []\n',
    'plugins: {}\n',
  ],
};
const savings = {
  'as it is': (text) => text,
  'with a byte order mark and CRLF': (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
};
const laterEdit = { json: '// later\n', toml: '# later\nlater = 1\n\n', yaml: '# later\n' };

function isWithin(part, whole) {
  let at = 0;
  for (const char of whole) if (char === part[at]) at += 1;
  return at === part.length;
}

for (const [format, texts] of Object.entries(originals)) {
  for (const [how, saved] of Object.entries(savings)) {
    test(`${format}, ${how}: install only adds, and uninstall gives back the bytes, also after a later edit`, () => {
      for (const text of texts) {
        const original = saved(text);
        const { after, receipt } = install(format, original);
        const document = new SettingsDocument('settings', format, after);
        for (const { path, value } of entries[format])
          assert.ok(value ? document.at(path).includes(value) : document.at(path), after);
        assert.ok(isWithin(original, after), after);
        if (original.includes('\r\n')) assert.doesNotMatch(after, /(?<!\r)\n/);
        assert.equal(install(format, after, receipt).after, after);
        assert.equal(uninstall(format, after, receipt), original);

        const edited = (before) => saved(laterEdit[format]) + before.replace('\ufeff', '');
        assert.equal(uninstall(format, edited(after), receipt), edited(original));
      }
    });
  }
}

test('an empty file, and an empty value in YAML, take our entries and come back', () => {
  for (const [format, text] of [
    ['json', ''],
    ['toml', ''],
    ['toml', 'a = 1'],
    ['yaml', ''],
    ['yaml', 'plugins:\nb: 1'],
    ['yaml', 'plugins:\n  enabled: # none\n'],
  ]) {
    const { after, receipt } = install(format, text);
    assert.ok(new SettingsDocument('settings', format, after).at(entries[format][0].path));
    assert.equal(uninstall(format, after, receipt), text);
  }
});

test('a hook that the user adds to our group, and a field added to our server, outlive install and uninstall', () => {
  const { after, receipt } = install('json', undefined);
  const settings = JSON.parse(after);
  settings.hooks.PostToolUse[0].hooks.unshift({ command: 'lint' });
  settings.mcp.trc.timeout = 5;
  const edited = JSON.stringify(settings);
  const again = install('json', edited, receipt);
  assert.equal(again.after, edited);
  assert.equal(uninstall('json', edited, again.receipt), '{"hooks":{"PostToolUse":[{"hooks":[{"command":"lint"}]}]}}');
});

test('TOML that the user appends after our section stays, with its comment', () => {
  const { after, receipt } = install('toml', 'a = 1\n');
  const theirs = '\n# trusted\n[hooks.state."x"]\nhash = "1"\n';
  assert.equal(uninstall('toml', after + theirs, receipt), `a = 1\n${theirs}`);
});

test('without a receipt our entries still go, and a file with none of them is not touched', () => {
  assert.equal(uninstall('json', install('json', '{\n  "a": 1\n}\n').after), '{\n  "a": 1\n}\n');
  const own = '{"mcp": {"trc": {"command": "mine"}}, "permissions": {"allow": ["mcp__trc"]}}';
  assert.equal(uninstall('json', own), own);
  assert.equal(JSON.parse(install('json', own).after).mcp.trc.command, 'mine');
});

test('a repeated key, which two readers may take differently, is refused', () => {
  assert.throws(() => install('json', '{"hooks": {}, "hooks": {}}'), /cannot be edited safely/);
});

test('any JSON settings, in any layout, come back byte for byte after a later edit', () => {
  const settings = fc.dictionary(fc.stringMatching(/^x\w{0,5}$/), fc.jsonValue({ maxDepth: 2 }), {
    noNullPrototype: true,
  });
  const property = fc.property(settings, fc.constantFrom('', '\t', '  ', '    '), (value, indent) => {
    const original = JSON.stringify(value, null, indent);
    const { after, receipt } = install('json', original);
    assert.equal(uninstall('json', `${after}\n`, receipt), `${original}\n`);
  });
  fc.assert(property, { seed: 5, numRuns: 100 });
});
