// Runs installed commands as a host would. They get a store of their own, so they count as neither calls nor savings.
import { spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { fine, type HostSetup, type Inspection, problem, type Remark, warning } from '../common/setup.ts';
import { readText } from './files.ts';

const TIMEOUT_MS = 15_000;
const TRAP_TRIES = 3;
const FAILURE = 'ERROR: the sample step failed';

function sampleLog(): string {
  const lines = Array.from({ length: 1000 }, (_, step) => (step === 500 ? FAILURE : `step ${step} of 1000 is done`));
  return `${lines.join('\n')}\n`;
}

const isShortened = (text: string): boolean => text.includes(FAILURE) && /ref=sha256:/.test(text);

function inScratch(probe: (folder: string, env: NodeJS.ProcessEnv) => Remark): Remark {
  const folder = mkdtempSync(join(tmpdir(), 'trc-doctor-'));
  const others = Object.entries(process.env).filter(([name]) => !name.startsWith('TRC_'));
  try {
    return probe(folder, { ...Object.fromEntries(others), TRC_HOME: folder });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function runHook(command: string, payload: unknown, cwd: string, env: NodeJS.ProcessEnv): string {
  const input = JSON.stringify(payload);
  return spawnSync(command, { shell: true, input, cwd, env, timeout: TIMEOUT_MS, encoding: 'utf8' }).stdout ?? '';
}

export function probeHook(host: HostSetup, command: string): Remark {
  return inScratch((folder, env) => {
    const transcriptFile = join(folder, 'transcript');
    const { payload, transcript = '' } = host.sample(sampleLog(), transcriptFile);
    writeFileSync(transcriptFile, transcript);
    return isShortened(runHook(command, payload, folder, env))
      ? fine('the installed command shortens a sample')
      : problem(`the installed command does not shorten a sample; run "trc install" again. It is: ${command}`);
  });
}

export function probeTrap({ command, payload, variable }: NonNullable<Inspection['trap']>): Remark {
  return inScratch((folder, env) => {
    const envFile = join(folder, 'envFile');
    if (command) runHook(command, payload, folder, { ...env, [variable]: envFile });
    if (!readText(envFile)) return warning('the failure trap is off, so failed commands are not shortened');

    const shell = /(?:bash|zsh)$/.test(env.SHELL ?? '') ? String(env.SHELL) : '/bin/bash';
    writeFileSync(join(folder, 'log'), sampleLog());
    // On a busy machine the trap can miss its deadline, which says nothing about the system.
    for (let tries = 0; tries < TRAP_TRIES; tries += 1) {
      if (trapShortens(shell, folder, env)) return fine(`the failure trap works in ${basename(shell)}`);
    }
    const needs = 'it needs /proc, timeout, and bash or zsh, and has 2 seconds';
    return warning(`the failure trap does not work on this system, so failed commands are not shortened; ${needs}`);
  });
}

/** Prints `log` and fails, after `envFile`, both of which are in `cwd`. */
function trapShortens(shell: string, cwd: string, env: NodeJS.ProcessEnv): boolean {
  const capture = join(cwd, 'capture');
  const output = openSync(capture, 'w');
  const script = '. ./envFile; printf "%s\\n" "$(<log)"; exit 3';
  const { status } = spawnSync(shell, ['-c', script], {
    cwd,
    env,
    stdio: ['ignore', output, output],
    timeout: TIMEOUT_MS,
  });
  closeSync(output);
  return status === 3 && isShortened(readFileSync(capture, 'utf8'));
}
