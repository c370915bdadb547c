import { spawnSync } from 'node:child_process';
import { closeSync, mkdirSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { isCompressorError, messageOf } from '../../base/errors.ts';
import { loadConfiguration } from '../../config/settings.ts';
import { withStore } from '../../store/open.ts';
import { shellWords } from '../common/commands.ts';
import { REPLY_FOLDER } from '../common/contract.ts';
import {
  fine,
  type HookCommand,
  type HostSetup,
  type Inspection,
  problem,
  type Remark,
  type Scope,
  warning,
} from '../common/setup.ts';
import { type Activity, lastActivity } from '../hook/activity.ts';
import { hostSetups } from '../setups.ts';
import { listFolder, readText } from './files.ts';
import { fileReader, isPresent, setupOf } from './installer.ts';
import { describeMachine } from './machine.ts';

export interface HostDiagnosis {
  readonly host: string;
  readonly found: boolean;
  readonly installs: readonly { readonly scope: Scope; readonly remarks: readonly Remark[] }[];
  readonly lastCall: Activity | null;
  readonly lastError: Activity | null;
}

interface Diagnosis {
  readonly healthy: boolean;
  readonly settings: readonly Remark[];
  readonly hosts: readonly HostDiagnosis[];
  /** What the user has to do before anything is shortened. */
  readonly next: readonly string[];
}

export async function diagnose(): Promise<Diagnosis> {
  const settings = await checkSettings();
  const hosts = Object.entries(hostSetups).map(([name, host]) => diagnoseHost(name, host));
  const remarks = [...settings, ...hosts.flatMap(({ installs }) => installs.flatMap((install) => install.remarks))];
  return { healthy: remarks.every(({ level }) => level !== 'problem'), settings, hosts, next: nextSteps(hosts) };
}

function nextSteps(hosts: readonly HostDiagnosis[]): string[] {
  // Codex's settings do not show which mode its model runs in, but its last call does.
  const codex = hosts.find(({ host }) => host === 'codex');
  if (codex?.lastCall?.text.includes('code mode')) {
    const scope = codex.installs[0]?.scope === 'project' ? ' --scope project' : '';
    return [
      'Codex made its last call in code mode, where nothing is being shortened.',
      `To change that, run "trc install codex${scope} --codex-direct-tools", with any flags that you gave before, and restart Codex.`,
    ];
  }
  if (hosts.some(({ installs }) => installs.length > 0)) return [];
  const found = hosts.filter((host) => host.found).map(({ host }) => host);
  return [
    'No host is set up, so no hook shortens anything.',
    found.length > 0
      ? `Run "trc install" to set up ${found.join(', ')}, and then restart the host.`
      : 'None was found here. Name yours with "trc install HOST", or use "trc run -- COMMAND" or "trc proxy -- SERVER".',
  ];
}

async function checkSettings(): Promise<Remark[]> {
  const remarks: Remark[] = [];
  try {
    const configuration = loadConfiguration();
    const { disabled, project, settings } = configuration;
    if (disabled) remarks.push(warning('TRC_DISABLE=1 is set, so everything passes through'));
    if (project?.problem) remarks.push(warning(project.problem));
    if (project && project.ignoredKeys.length > 0) {
      const keys = project.ignoredKeys.map((key) => JSON.stringify(key)).join(', ');
      remarks.push(warning(`a project can only show more, so these keys of ${project.file} are ignored: ${keys}`));
    }
    await withStore(configuration, async (store) => store?.check?.());
    const lasts = settings.store !== 'off' && settings.store !== 'memory';
    remarks.push(
      lasts ? fine('the store takes originals') : warning('the store keeps nothing that a hook could restore'),
    );
  } catch (error) {
    const isStore = isCompressorError(error) && error.code === 'STORE_UNAVAILABLE';
    remarks.push(problem(`${isStore ? 'the store does not work: ' : ''}${messageOf(error)}`));
  }
  return remarks;
}

function diagnoseHost(name: string, host: HostSetup): HostDiagnosis {
  const user = setupOf(host, 'user');
  const userFiles = user.files.map(({ file }) => file);
  // In the home folder, the project's files can be the user's.
  const hasProject = setupOf(host, 'project').files.every(({ file }) => !userFiles.includes(file));
  const scopes: Scope[] = hasProject ? ['user', 'project'] : ['user'];
  return {
    host: name,
    found: isPresent(user),
    installs: scopes
      .map((scope) => ({ scope, remarks: checkInstall(name, host, scope) }))
      .filter(({ remarks }) => remarks.length > 0),
    lastCall: lastActivity(name, 'call') ?? null,
    lastError: lastActivity(name, 'error') ?? null,
  };
}

/** No remarks, if we are not installed in this scope. */
function checkInstall(name: string, host: HostSetup, scope: Scope): Remark[] {
  try {
    const { command, trap, remarks } = setupOf(host, scope).inspect(fileReader());
    if (command === undefined) return [];
    // A project's files may have come with a clone, and a check-up must not run a stranger's command.
    const start = shellWords([...describeMachine(scope).hook, name]);
    const isThisCopy = (text: string): boolean =>
      text.startsWith(start) && /^(?: [\w-]+)*(?: 2>\/dev\/null \|\| true)?$/.test(text.slice(start.length));
    if (scope === 'project' && ![command, trap?.command ?? command].map(asText).every(isThisCopy)) {
      return [problem('another copy wrote the command, so it was not run; run "trc install --scope project" again')];
    }
    const probed = probeHook(host, command);
    return [probed, ...(trap && probed.level === 'ok' ? [probeTrap(trap)] : []), ...remarks];
  } catch (error) {
    if (!isCompressorError(error)) throw error;
    return [problem(error.message)];
  }
}

const asText = (command: HookCommand): string => (typeof command === 'string' ? command : shellWords(command));

// Runs installed commands as a host would. They get a store of their own, so they count as neither calls nor savings.

const TIMEOUT_MS = 15_000;
const TRAP_TRIES = 3;
const FAILURE = 'ERROR: the sample step failed';

function sampleLog(): string {
  const lines = Array.from({ length: 1000 }, (_, step) => (step === 500 ? FAILURE : `step ${step} of 1000 is done`));
  return `${lines.join('\n')}\n`;
}

const isShortened = (text: string): boolean => text.includes(FAILURE) && text.includes('sha256:');

function inScratch(probe: (folder: string, env: NodeJS.ProcessEnv) => Remark): Remark {
  const folder = mkdtempSync(join(tmpdir(), 'trc-doctor-'));
  const others = Object.entries(process.env).filter(([name]) => !name.startsWith('TRC_'));
  try {
    return probe(folder, { ...Object.fromEntries(others), TRC_HOME: folder });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function runHook(command: HookCommand, payload: unknown, cwd: string, env: NodeJS.ProcessEnv): string {
  const input = JSON.stringify(payload);
  const options = { input, cwd, env, timeout: TIMEOUT_MS, encoding: 'utf8' } as const;
  if (typeof command === 'string') return spawnSync(command, { ...options, shell: true }).stdout ?? '';
  const [program, ...args] = command;
  return (program && spawnSync(program, args, options).stdout) ?? '';
}

function probeHook(host: HostSetup, command: HookCommand): Remark {
  return inScratch((folder, env) => {
    const transcriptFile = join(folder, 'chats', 'transcript');
    mkdirSync(dirname(transcriptFile));
    const { payload, transcript = '' } = host.sample(sampleLog(), transcriptFile);
    writeFileSync(transcriptFile, transcript);
    const reply = runHook(command, payload, folder, env);
    // A reply may only name the file that holds the short text.
    const files = listFolder(join(folder, REPLY_FOLDER)).map((name) => readText(join(folder, REPLY_FOLDER, name)));
    return isShortened([reply, ...files].join('\n'))
      ? fine('the installed command shortens a sample')
      : problem(`the installed command does not shorten a sample; run "trc install" again. It is: ${asText(command)}`);
  });
}

function probeTrap({ command, payload, variable }: NonNullable<Inspection['trap']>): Remark {
  return inScratch((folder, env) => {
    const envFile = join(folder, 'env-file');
    if (command) runHook(command, payload, folder, { ...env, [variable]: envFile });
    if (!readText(envFile)) return warning('the failure trap is off, so failed commands are not shortened');

    const shell = /(?:bash|zsh)$/.test(env.SHELL ?? '') ? String(env.SHELL) : '/bin/bash';
    writeFileSync(join(folder, 'log'), sampleLog());
    // On a busy machine the trap can miss its deadline, which says nothing about the system.
    for (let tries = 0; tries < TRAP_TRIES; tries += 1) {
      if (trapShortens(shell, folder, env)) return fine(`the failure trap works in ${basename(shell)}`);
    }
    const needs = 'it needs bash or zsh, and /proc or lsof, and has a few seconds';
    return warning(`the failure trap does not work on this system, so failed commands are not shortened; ${needs}`);
  });
}

/** Prints `log` and fails, after `env-file`, both of which are in `cwd`. */
function trapShortens(shell: string, cwd: string, env: NodeJS.ProcessEnv): boolean {
  const capture = join(cwd, 'capture');
  const output = openSync(capture, 'w');
  const script = '. ./env-file; printf "%s\\n" "$(<log)"; exit 3';
  const { status } = spawnSync(shell, ['-c', script], {
    cwd,
    env,
    stdio: ['ignore', output, output],
    timeout: TIMEOUT_MS,
  });
  closeSync(output);
  return status === 3 && isShortened(readFileSync(capture, 'utf8'));
}
