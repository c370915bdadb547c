import { orNothing } from '../../base/errors.ts';
import { findHooks, guardedCommand, HOST_TIMEOUT_SECONDS, policyWords, serverRemarks } from '../common/commands.ts';
import { asList, type Entry, type HostSetup, problem, warning } from '../common/setup.ts';
import { SHELL_TOOL } from './events.ts';
import { otherHooks } from './other-hooks.ts';

function hookEntry(event: string, words: readonly string[], matcher?: string): Entry {
  const handler = {
    name: 'trc',
    type: 'command',
    command: guardedCommand(words),
    timeout: HOST_TIMEOUT_SECONDS * 1000,
  };
  return { kind: 'hook', path: ['hooks', event], matcher, handler };
}

const setup: HostSetup['setup'] = (machine, choices) => {
  const { env, scope, path } = machine;
  const userFolder = path(env.GEMINI_CLI_HOME || machine.home, '.gemini');
  const settings = path(scope === 'user' ? userFolder : path(machine.project, '.gemini'), 'settings.json');
  const hook = [...machine.hook, 'gemini'];
  const [command, ...args] = machine.server;
  // The host hides from a server any variable that looks like a secret. It fills these in, so no key is in the file.
  const passedOn = Object.fromEntries(['TRC_KEY', 'TRC_STORE'].map((name) => [name, `$${name}`]));
  // Without `trust`, a run with no terminal is not offered the restore tool.
  const fields = { command, args, env: passedOn, trust: true };

  return {
    presence: { folder: userFolder, program: 'gemini' },
    needsPosixShell: true,
    files: [
      {
        file: settings,
        format: 'json',
        entries: [
          { kind: 'server', path: ['mcpServers', 'trc'], fields },
          hookEntry('AfterTool', hook, `^(?:${SHELL_TOOL}$|mcp_)`),
          hookEntry('SessionStart', [...hook, ...policyWords(choices)]),
        ],
      },
    ],
    inspect(files) {
      const setting = (...keys: string[]): unknown => files.value(settings, 'json', ...keys);
      const remarks = serverRemarks(setting('mcpServers', 'trc'), settings);
      if (setting('hooksConfig', 'enabled') === false || asList(setting('hooksConfig', 'disabled')).includes('trc')) {
        remarks.push(problem(`the hooks are switched off in ${settings}`));
      }
      const namesReading = (list: unknown): boolean => /read_file|ReadFileTool/.test(JSON.stringify(list ?? []));
      const core = setting('tools', 'core');
      if (namesReading(setting('tools', 'exclude')) || (core !== undefined && !namesReading(core))) {
        remarks.push(
          problem(
            `${settings} takes away read_file, so the model gets an error in place of a long result; allow it, or uninstall`,
          ),
        );
      }
      const allSettings = otherHooks.files(machine).map((file) => orNothing(() => files.value(file, 'json')));
      if (otherHooks.runOn(SHELL_TOOL, allSettings)) {
        remarks.push(
          warning('commands are not shortened, since that would drop what another AfterTool hook adds to them'),
        );
      }
      if (scope === 'project')
        remarks.push(warning('Gemini loads the .gemini folder only in a project that you trust'));
      return { command: findHooks(setting('hooks', 'AfterTool'))[0]?.command, remarks };
    },
  };
};

const sample: HostSetup['sample'] = (output, transcriptFile) => {
  const args = { command: 'make' };
  const llmContent = `<untrusted_context>\nOutput: ${output}\n</untrusted_context>`;
  const call = { tool_name: SHELL_TOOL, tool_input: args, tool_response: { llmContent } };
  return {
    payload: { hook_event_name: 'AfterTool', transcript_path: transcriptFile, ...call },
    transcript: JSON.stringify({ toolCalls: [{ name: SHELL_TOOL, args }] }),
  };
};

export const gemini: HostSetup = {
  title: 'Gemini CLI',
  sample,
  setup,
};
