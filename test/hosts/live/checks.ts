// What the model receives from each real host. `main.ts` runs this file with no network.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { availableParallelism, networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { FAILURE, logLine, longDiff, longLog, refIn, sourceFile } from '../samples.ts';
import { drivers } from './drivers.ts';
import { checkCommandHooks } from './hook-checks.ts';
import { pluginChecks } from './plugins.ts';
import { createStage } from './stage.ts';

assert.deepEqual(Object.keys(networkInterfaces()), ['lo'], 'run this file through "npm run test:hosts"');
const [hostsFolder, only, ...names] = process.argv.slice(2);

/** The start of the image that `log-server.mjs` sends. */
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAE';
const RESTORED = Array.from({ length: 100 }, (_, step) => logLine(50 + step)).join('\n');

function assertShortened(text, { mayBeCut = false } = {}) {
  assert.ok(text.length < 5000 && refIn(text), text.slice(0, 600));
  assert.ok(text.includes(mayBeCut ? 'already cut by the host' : FAILURE), text);
}

/** The shell command that a header names, with a range of lines. */
function restoreCommandIn(text) {
  const command = /or in the shell: (.* restore sha256:\w+)/.exec(text)?.[1];
  return command ? `${command} --lines 50:149` : 'echo the header names no command';
}

/** Results on each side of every cut that some host makes. They are played with us, and again without. */
function resultsOf({ shell, mcp, grep }) {
  return {
    passing: shell('./build first 0'),
    failing: shell('./build second 3'),
    medium: shell('./build medium 4'),
    mediumPassing: shell('./build sixth 0'),
    repeat: shell('./build first 0'),
    ...mcpResultsOf(mcp),
    ...(grep && { hits: grep('hits.out') }),
  };
}

function mcpResultsOf(mcp) {
  const fetch = (name, form) => mcp('logs', 'fetch', { name: `${name}.out`, form });
  return {
    tool: fetch('third'),
    largeTool: fetch('large'),
    shortLines: fetch('short-lines'),
    wide: fetch('wide'),
    resource: fetch('fifth', 'resource'),
    image: fetch('pictured', 'image'),
    error: fetch('fourth', 'error'),
    largeError: fetch('failed', 'error'),
  };
}

/** Holds what `stats` counted for each step to the difference between what arrived without us and with us. */
function assertTrueSavings(t, steps, { received, saved }, without) {
  const rows = Object.keys(steps).map((step) => {
    const [sent, counted] = [without[step].length, saved[step]];
    return { step, sent, spared: sent - received[step].length, counted };
  });
  const sum = (key) => rows.reduce((total, row) => total + row[key], 0);
  t.diagnostic(`without us ${sum('sent')} characters, spared ${sum('spared')}, counted ${sum('counted')}`);
  // The hosts' own notices hold paths and times, so their length is known only roughly.
  assert.deepEqual(
    rows.filter(({ sent, spared, counted }) => Math.abs(spared - counted) > 150 + 0.025 * sent),
    [],
  );
}

async function checkMainAgent(t, name, driver) {
  const { shell, read, mcp, cutsBeforeHooks: mayBeCut } = driver;
  const stage = createStage(driver, hostsFolder);
  await stage.install(name, '--policy', 'balanced', ...(driver.installFlags ?? []));
  const results = resultsOf(driver);
  const others = {
    restore: ({ failing }) => mcp('trc', 'restore', { ref: refIn(failing), lines: '50:350' }),
    firstRun: shell('./build seventh 5'),
    edit: shell('cp eighth.out seventh.out'),
    secondRun: shell('./build seventh 5'),
    diff: shell('./build change 0'),
    failingDiff: shell('./build change 1'),
    shellRead: shell('cat limits.js'),
    failingRead: shell('cat small.js missing.js'),
    read: read(join(stage.project, 'limits.js')),
    ...(!driver.hasNoPermissions && { denied: shell('touch denied') }),
  };
  const { received, requests, saved } = await stage.play({ ...results, ...others }, { countsSavings: true });

  await t.test('a passing command of 200 KB arrives short, with its error and status', () => {
    assertShortened(received.passing, { mayBeCut });
    assert.match(received.passing, /\bexit 0\b/);
  });
  await t.test('a failing command of 200 KB arrives short, with its error and status', () => {
    assertShortened(received.failing, { mayBeCut });
    assert.match(received.failing, /\bexit 3\b/);
  });
  await t.test('a failing command of 20 KB keeps its error on every host', () => {
    assertShortened(received.medium);
    assert.match(received.medium, /\bexit 4\b/);
  });
  await t.test('a restore returns a line that was left out, and is not shortened again', () => {
    assert.ok(!received.failing.includes(logLine(100)));
    assert.ok(received.restore.includes(RESTORED), received.restore);
  });
  await t.test(`a repeat arrives ${driver.hidesCompaction ? 'again' : 'as a notice'}`, () => {
    assert.equal(refIn(received.repeat), refIn(received.passing));
    if (driver.hidesCompaction) return assertShortened(received.repeat);
    assert.ok(received.repeat.length <= 450, received.repeat);
    assert.match(received.repeat, /as earlier in this session/);
  });
  await t.test('a failing command is compared with its last run', () => {
    assert.doesNotMatch(received.firstRun, /as before/);
    assert.match(received.secondRun, /1 as before/);
  });
  await t.test("another server's result arrives short: 200 KB, 60 KB and an embedded resource", () => {
    for (const text of [received.tool, received.largeTool, received.resource]) assertShortened(text);
  });
  if (driver.shortensErrors) await t.test('so does its error', () => assertShortened(received.error));
  if (driver.cutsImageResults) {
    await t.test('the header says that the host cut a result with an image', () =>
      assert.match(received.image, /\[trc: [^\n]*already cut by the host/),
    );
  }
  await t.test('a diff and a file read arrive unchanged, also from a command that fails', () => {
    assert.ok(received.diff.includes(longDiff.trim()));
    assert.equal(refIn(received.failingDiff), undefined);
    assert.ok(received.shellRead.includes(sourceFile.trim()));
    // A host that reads two pipes may put the error anywhere in the file.
    assert.ok(received.failingRead.length > 8000 && !received.failingRead.includes('[trc'), received.failingRead);
    for (const line of sourceFile.split('\n')) assert.ok(received.read.includes(line), line);
  });
  await t.test('a denied command is still denied', { skip: driver.hasNoPermissions && 'it denies none' }, () => {
    assert.ok(!existsSync(join(stage.project, 'denied')));
    assert.match(received.denied, /denied|forbid|reject|prevents/i);
  });
  await t.test('the guidance arrives, once', () =>
    assert.equal(requests.at(-1).split('Tool use (trc, balanced)').length, 2),
  );
  await t.test('doctor is content, and has seen the calls', () => {
    const { status, stdout } = stage.trc('doctor');
    assert.equal(status, 0, stdout);
    assert.match(stdout, /last call: 20.*\n {2}last error: none/);
  });
  await t.test('stats knows a shell result, and its restore, by the program', () => {
    const { byTool } = JSON.parse(stage.trc('stats', '--json').stdout);
    const { results, restores } = byTool.find(({ tool }) => tool === 'build');
    assert.deepEqual({ results, restores }, { results: 7, restores: 1 });
  });

  stage.removeProgram();
  const { received: without, requests: requestsWithout } = await stage.play(results);
  await t.test('with our program removed, the original arrives', () => {
    assert.ok(without.mediumPassing.includes(longLog(384).trim()));
    assert.ok(without.medium.includes(logLine(50)) && without.medium.includes(logLine(400)));
    assert.deepEqual(Object.values(without).filter(refIn), []);
  });
  await t.test('an image that the host sends without us is sent with us too', () =>
    assert.equal(requests.at(-1).includes(PIXEL), requestsWithout.at(-1).includes(PIXEL)),
  );
  await t.test('each saving in stats is what the model was spared', (t) =>
    assertTrueSavings(t, results, { received, saved }, without),
  );
  await checkProxy(t, driver, without);
}

/** The host with no hook of ours, and its MCP server behind `trc proxy`. */
async function checkProxy(t, driver, without) {
  const results = mcpResultsOf(driver.mcp);
  const restore = ({ error }) => driver.mcp('logs', 'restore_result', { ref: refIn(error), lines: '50:149' });
  const stage = createStage(driver, hostsFolder, { isProxied: true });
  const { received, saved } = await stage.play({ ...results, restore }, { countsSavings: true });
  await t.test('through the proxy, a result and an error arrive short, and the error is restored', () => {
    for (const step of ['tool', 'resource', 'error', 'largeError']) assertShortened(received[step]);
    assert.ok(received.restore.includes(RESTORED), received.restore);
  });
  await t.test('through the proxy, each saving in stats is what the model was spared', (t) =>
    assertTrueSavings(t, results, { received, saved }, without),
  );
}

/** An agent that has a shell, and not our restore tool. `trc` is not on its PATH. */
async function checkLimitedAgent(t, name, driver) {
  const { shell, mcp, subagent, endOfSubagent, limitingArgs } = driver;
  const { subagentCommand = (file, status) => `./build ${file} ${status}` } = driver;
  const stage = createStage(driver, hostsFolder);
  await stage.install(name);
  const steps = {
    passing: shell(subagentCommand('fourth', 0)),
    restore: ({ passing }) => shell(restoreCommandIn(passing)),
    failing: shell(subagentCommand('fifth', 3)),
    restoreFailure: ({ failing }) => shell(restoreCommandIn(failing)),
    ...(driver.subagentHasMcp && { tool: mcp('logs', 'fetch', { name: 'sixth.out' }) }),
  };
  const calls = subagent ? { subagent, ...steps, endOfSubagent } : steps;
  const { received } = await stage.play(calls, { args: limitingArgs });

  if (driver.leavesSubagentsAlone) {
    await t.test("a subagent's results arrive whole", () => {
      assert.ok(received.passing.includes(longLog(380).trim()));
      assert.ok(received.failing.includes(longLog(382).trim()));
    });
  } else {
    await t.test('an agent without the restore tool restores by the command in the header', () => {
      for (const text of [received.passing, received.failing]) assertShortened(text);
      for (const text of [received.restore, received.restoreFailure]) assert.ok(text.includes(RESTORED), text);
    });
  }
  if (driver.subagentHasMcp) {
    await t.test('where it may have no way to restore, the result arrives whole', () =>
      assert.ok(received.tool.includes(longLog(384).trim())),
    );
  }
}

/** With a set-up in both scopes, the second must not take the result for a repeat, or count it again. */
async function checkScopes(t, name, driver) {
  const stage = createStage(driver, hostsFolder);
  const options = { args: driver.trustArgs, env: driver.trustEnv, countsSavings: true };
  for (const [scope, file] of [
    ['project', 'first'],
    ['user', 'second'],
  ]) {
    await stage.install(name, '--scope', scope, ...(driver.installFlags ?? []));
    const restore = ({ passing }) => driver.mcp('trc', 'restore', { ref: refIn(passing), lines: '50:149' });
    const { received } = await stage.play({ passing: driver.shell(`./build ${file} 0`), restore }, options);
    await t.test(`with ${scope === 'user' ? 'both scopes' : 'the project scope'}, a result is shortened once`, () => {
      assertShortened(received.passing, { mayBeCut: driver.cutsBeforeHooks });
      assert.doesNotMatch(received.passing, /as earlier/);
      assert.ok(received.restore.includes(RESTORED), received.restore);
      assert.equal(JSON.parse(stage.trc('stats', '--json').stdout).totals.results, scope === 'user' ? 2 : 1);
    });
  }
}

async function checkCodeMode(name, driver) {
  const stage = createStage(driver, hostsFolder);
  await stage.install(name);
  const { received } = await stage.play({ script: driver.script }, { env: driver.scriptEnv, args: driver.scriptArgs });
  assert.ok(received.script.includes(longLog(400).trim()), received.script.slice(0, 600));
  assert.equal(JSON.parse(stage.trc('stats', '--json').stdout).totals.results, 0);
  if (driver.scriptNote) assert.match(stage.trc('doctor').stdout, driver.scriptNote);
}

async function checkZsh(name, driver) {
  const stage = createStage(driver, hostsFolder);
  await stage.install(name);
  const calls = {
    failing: driver.shell('echo zsh $ZSH_VERSION; ./build second 3'),
    failingRead: driver.shell("cat 'small.js' missing.js"),
  };
  const { received } = await stage.play(calls, { env: { SHELL: '/usr/bin/zsh' } });
  assertShortened(received.failing);
  assert.match(received.failing, /^Exit code 3\n.*\nzsh \d/);
  assert.ok(received.failingRead.includes(sourceFile.slice(0, 8000)));
}

const check = (title, ...rest) => title.includes(only) && test(title, ...rest);

function checkHost(name) {
  const driver = drivers[name];
  check('the main agent', (t) => checkMainAgent(t, name, driver));
  if (driver.subagent || driver.limitingArgs) {
    check('an agent with its own tool list', (t) => checkLimitedAgent(t, name, driver));
  }
  checkCommandHooks(check, name, driver, hostsFolder);
  check('scopes', (t) => checkScopes(t, name, driver));
  if (driver.script) {
    check('a script reads the original, and no saving is counted', () => checkCodeMode(name, driver));
  }
  for (const [title, run] of pluginChecks(name)) check(title, (t) => run(t, name, createStage(driver, hostsFolder)));
  if (name === 'claude-code') {
    const skip = !existsSync('/usr/bin/zsh') && 'zsh is missing';
    check('the trap works in zsh', { skip }, () => checkZsh(name, driver));
  }
}

describe('real hosts', { concurrency: availableParallelism() }, () => {
  for (const name of names) describe(name, { concurrency: 1 }, () => checkHost(name));
});
