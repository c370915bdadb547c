// What the hosts with command hooks give the model after a compaction, and beside their own tools and other hooks.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { put } from '../../support/files.ts';
import { FAILURE, longLog, refIn } from '../samples.ts';
import { compacting, filling } from './compacting.ts';
import { createStage } from './stage.ts';

const PAYOUT = 'po_1Nq8xK2eZvKYlo2C';
const NOTE = 'The harbour gate opens at dawn on Thursdays.';
const AUTHOR = '-c user.name=Dev -c user.email=dev@example.com';
const COMMIT = `git init -q && git add notes.txt && git ${AUTHOR} commit -m Notes`;
const PAY = './create-payout';

/** Each index in a request, or in a part of one. */
const indexesIn = (request) => request.match(/\[trc: index of (?:[^"\\]|\\.)*/g) ?? [];
const hashIn = (text) => /\(root-commit\) (\w+)\]/.exec(text)[1];

async function stageFor(name, driver, hostsFolder, ...flags) {
  let last = {};
  const stage = createStage(
    compacting(driver, (request) => {
      last = request;
    }),
    hostsFolder,
  );
  put(join(stage.project, 'notes.txt'), longLog(20).replace(FAILURE, NOTE));
  const payout = JSON.stringify({ id: PAYOUT, object: 'payout', amount: 12_500, status: 'pending' });
  put(join(stage.project, PAY), `#!/bin/sh\necho '${payout}'\n`, { mode: 0o755 });
  await stage.install(name, ...flags);
  return { ...stage, lastIndex: () => JSON.parse(`"${indexesIn(JSON.stringify(last))[0] ?? ''}"`) };
}

/** Hosts write their transcripts a moment late, and a real model would take longer than that. */
const fillingSlowly = ({ shell }) => filling(shell('sleep 0.5'));

async function checkIndex(t, name, driver, hostsFolder) {
  const { shell, read, mcp, installFlags = [] } = driver;
  const stage = await stageFor(name, driver, hostsFolder, '--policy', 'balanced', ...installFlags);
  // Its other flags make this a second command, so that a host runs both.
  await stage.install(name, '--scope', 'project', ...installFlags);
  // Copilot compacts in the background during one more call. The next result then carries the index.
  const steps = {
    commit: shell(COMMIT),
    payout: shell(PAY),
    read: read(join(stage.project, 'notes.txt')),
    fill: fillingSlowly(driver),
    ...(name === 'copilot' && { between: shell('true'), next: shell('true') }),
    restore: () => mcp('trc', 'restore', { ref: refIn(stage.lastIndex()), query: 'harbour gate' }),
    fillAgain: fillingSlowly(driver),
    ...(name === 'copilot' && { betweenAgain: shell('true'), nextAgain: shell('true') }),
  };
  const { received, requests } = await stage.play(steps, { env: driver.trustEnv });
  const [first, last] = [requests.find((request) => request.includes('[trc: index of')), requests.at(-1)];

  await t.test("one index has an earlier commit's hash and a pending payout's id", () => {
    assert.ok(!first.includes(NOTE), 'the host kept the file read');
    assert.equal(indexesIn(first).length, 1);
    const [index] = indexesIn(first);
    assert.match(index, new RegExp(`Not settled.*pending.*${PAYOUT}.*Made.*${hashIn(received.commit)}`));
  });
  await t.test('one restore finds a line of a dropped file read', () =>
    assert.ok(received.restore.includes(NOTE), received.restore),
  );
  await t.test('after a second compaction the payout is still open, and listed once', () => {
    assert.equal(indexesIn(last).length, 1);
    const [index] = indexesIn(last);
    assert.notEqual(refIn(index), refIn(indexesIn(first)[0]));
    assert.match(index, new RegExp(`Not settled.*pending.*${PAYOUT}`));
    assert.equal(index.split(PAYOUT).length, 2, index);
    assert.match(stage.trc('doctor').stdout, /last error: none/);
  });
}

async function checkCodeMode(name, driver, hostsFolder) {
  const script = (cmd) => ({
    tool: 'exec',
    script: `text(await tools.exec_command(${JSON.stringify({ cmd, login: false })}))`,
  });
  const stage = await stageFor(name, driver, hostsFolder);
  const steps = { commit: script(COMMIT), payout: script(PAY), fill: filling(script('echo full')) };
  const { received, requests } = await stage.play(steps);
  const expected = `index of 3 .*Not settled.*pending.*${PAYOUT}.*Made.*git.*${hashIn(received.commit)}`;
  assert.match(indexesIn(requests.at(-1))[0], new RegExp(expected));
}

async function checkSubagent(name, driver, hostsFolder) {
  const { shell, subagent, endOfSubagent } = driver;
  const stage = await stageFor(name, driver, hostsFolder);
  const restore = () => {
    const index = stage.lastIndex();
    return shell(`${/in the shell: (.* restore) REF/.exec(index)?.[1]} ${refIn(index)} --query harbour`);
  };
  const own = {
    payout: shell(PAY),
    read: shell('cat notes.txt'),
    wait: shell('sleep 0.2'),
    fill: fillingSlowly(driver),
    restore,
  };
  const { received, requests } = await stage.play({ commit: shell(COMMIT), subagent, ...own, endOfSubagent });
  const [index] = requests.flatMap(indexesIn);
  assert.ok(index.includes(PAYOUT) && !index.includes(hashIn(received.commit)), index);
  assert.ok(received.restore.includes(NOTE), received.restore);
}

async function checkFork(name, driver, hostsFolder) {
  const stage = await stageFor(name, driver, hostsFolder, '--policy', 'balanced');
  await stage.play({});
  const { requests } = await stage.play({}, { args: ['--continue', '--fork-session'] });
  assert.match(requests.at(-1), /Finished\./);
  assert.equal(requests.at(-1).split('Tool use (trc, balanced)').length, 2);
}

async function checkSlowCommand(name, driver, hostsFolder) {
  const stage = await stageFor(name, driver, hostsFolder);
  const start = (shellId, command) => ({
    tool: 'bash',
    args: { command, description: 'A step', mode: 'async', shellId },
  });
  const collect = (shellId) => ({ tool: 'read_bash', args: { shellId, delay: 30 } });
  const { received } = await stage.play({
    startMedium: start('a', 'sleep 1; ./build medium 4'),
    medium: collect('a'),
    startLarge: start('b', 'sleep 1; ./build first 4'),
    large: collect('b'),
  });
  for (const text of [received.medium, received.large]) {
    assert.ok(text.length < 5000 && refIn(text) && text.includes(FAILURE), text.slice(0, 600));
    assert.match(text, /\bexit 4\b.*completed with exit code 4>/s);
  }
}

async function checkOtherHook(name, driver, hostsFolder) {
  const stage = await stageFor(name, driver, hostsFolder);
  const file = join(stage.home, '.gemini/settings.json');
  const settings = JSON.parse(readFileSync(file, 'utf8'));
  const command = `cat >/dev/null; echo '${JSON.stringify({ hookSpecificOutput: { additionalContext: NOTE } })}'`;
  settings.hooks.AfterTool.push({ matcher: 'run_shell_command', hooks: [{ type: 'command', command }] });
  put(file, settings);
  const steps = { command: driver.shell('./build medium 0'), tool: driver.mcp('logs', 'fetch', { name: 'sixth.out' }) };
  const { received } = await stage.play(steps);
  assert.ok(received.command.includes(NOTE), received.command.slice(-600));
  assert.ok(refIn(received.tool), 'a result that the other hook does not get is still shortened');
  assert.match(stage.trc('doctor').stdout, /another AfterTool hook/);
}

const CHECKS = {
  'claude-code': {
    "a subagent's compaction gives it an index of its own results, and a command to search them": checkSubagent,
    'a fork has the guidance once': checkFork,
  },
  codex: { 'a compaction in code mode gives an index of what the scripts ran': checkCodeMode },
  copilot: { 'the later output of a slow command arrives short': checkSlowCommand },
  gemini: { 'what another hook adds to a result arrives': checkOtherHook },
};

export function checkCommandHooks(check, name, driver, hostsFolder) {
  if (['claude-code', 'codex', 'copilot'].includes(name)) {
    check('command hooks: a compaction', (t) => checkIndex(t, name, driver, hostsFolder));
  }
  for (const [title, run] of Object.entries(CHECKS[name] ?? {})) {
    check(`command hooks: ${title}`, () => run(name, driver, hostsFolder));
  }
}
