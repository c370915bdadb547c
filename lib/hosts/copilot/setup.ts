import {
  guardedCommand,
  HOST_TIMEOUT_SECONDS,
  PLUGIN_MARK,
  policyWords,
  scopeWords,
  serverRemarks,
} from '../common/commands.ts';
import { type HostSetup, problem, warning } from '../common/setup.ts';
import { LATER_OUTPUT_TOOL, userFolderOf } from './events.ts';

const setup: HostSetup['setup'] = (machine, choices) => {
  const { scope, path } = machine;
  const userFolder = path(userFolderOf(machine.env, machine.home));
  const folder = scope === 'user' ? userFolder : path(machine.project, '.github');
  const hooksFile = path(folder, 'hooks', 'trc.json');
  const servers = path(folder, scope === 'user' ? 'mcp-config.json' : 'mcp.json');
  const hook = [...machine.hook, 'copilot', ...scopeWords(scope)];
  const handler = (words: string[]) => ({
    type: 'command',
    bash: guardedCommand(words),
    timeoutSec: HOST_TIMEOUT_SECONDS,
  });
  const hooks = {
    postToolUse: [{ matcher: `bash|${LATER_OUTPUT_TOOL}|.*-.*`, ...handler(hook) }],
    sessionStart: [handler([...hook, ...policyWords(choices)])],
    preCompact: [handler(hook)],
  };
  const description = `${PLUGIN_MARK}, and replaced or removed by it.`;
  const [command, ...args] = machine.server;
  const fields = { type: 'local', command, args, tools: ['*'] };

  return {
    presence: { folder: userFolder, program: 'copilot' },
    needsPosixShell: true,
    files: [
      { file: servers, format: 'json', entries: [{ kind: 'server', path: ['mcpServers', 'trc'], fields }] },
      { file: hooksFile, text: `${JSON.stringify({ version: 1, description, hooks }, null, 2)}\n` },
    ],
    inspect(files) {
      const remarks = serverRemarks(files.value(servers, 'json', 'mcpServers', 'trc'), servers);
      const settings = path(userFolder, 'settings.json');
      if (files.value(settings, 'json', 'disableAllHooks') === true) {
        remarks.push(problem(`disableAllHooks is set in ${settings}`));
      }
      if (scope === 'project') remarks.push(warning("Copilot loads a project's hooks only in a folder that you trust"));
      const found = files.value(hooksFile, 'json', 'hooks', 'postToolUse', '0', 'bash');
      return { command: typeof found === 'string' ? found : undefined, remarks };
    },
  };
};

export const copilot: HostSetup = {
  title: 'GitHub Copilot CLI',
  sample: (textResultForLlm) => ({
    payload: { sessionId: 'sample', toolName: 'bash', toolResult: { resultType: 'success', textResultForLlm } },
  }),
  setup,
};
