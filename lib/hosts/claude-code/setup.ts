import { findHooks, hookEntry, policyWords, serverRemarks } from '../common/commands.ts';
import { asList, type HostSetup, problem, warning } from '../common/setup.ts';
import { ENV_FILE_VARIABLE } from './events.ts';

const ALLOW_RULE = 'mcp__trc';

const setup: HostSetup['setup'] = (machine, choices) => {
  const moved = machine.env.CLAUDE_CONFIG_DIR;
  const folder = moved ? machine.path(moved) : machine.path(machine.home, '.claude');
  const [settings, servers] =
    machine.scope === 'user'
      ? [machine.path(folder, 'settings.json'), machine.path(moved || machine.home, '.claude.json')]
      : [machine.path(machine.project, '.claude', 'settings.json'), machine.path(machine.project, '.mcp.json')];
  const hook = [...machine.hook, 'claude-code'];
  const start = [...hook, ...policyWords(choices), ...(choices.noFailureTrap ? ['--no-failure-trap'] : [])];
  const [command, ...args] = machine.server;
  // Without `alwaysLoad` the model would have to look the restore tool up first.
  const fields = { type: 'stdio', command, args, alwaysLoad: true };

  return {
    presence: { folder, program: 'claude' },
    needsPosixShell: true,
    files: [
      { file: servers, format: 'json', entries: [{ kind: 'server', path: ['mcpServers', 'trc'], fields }] },
      {
        file: settings,
        format: 'json',
        entries: [
          hookEntry('PostToolUse', hook, 'Bash|Grep|mcp__.*'),
          hookEntry('SessionStart', start),
          hookEntry('PreCompact', hook),
          { kind: 'item', path: ['permissions', 'allow'], value: ALLOW_RULE },
        ],
      },
    ],
    inspect(files) {
      const setting = (...path: string[]): unknown => files.value(settings, 'json', ...path);
      const commandOf = (event: string): string | undefined => findHooks(setting('hooks', event))[0]?.command;
      const remarks = serverRemarks(files.value(servers, 'json', 'mcpServers', 'trc'), servers);
      if (setting('disableAllHooks') === true) remarks.push(problem(`disableAllHooks is set in ${settings}`));
      if (!asList(setting('permissions', 'allow')).includes(ALLOW_RULE)) {
        remarks.push(warning(`${settings} does not allow ${ALLOW_RULE}, so each restore asks for permission`));
      }
      if (setting('sandbox', 'enabled') === true) {
        remarks.push(warning('the Bash sandbox is on, and commands that fail inside it are not shortened'));
      }
      const payload = { hook_event_name: 'SessionStart', source: 'startup' };
      const trap = { command: commandOf('SessionStart'), payload, variable: ENV_FILE_VARIABLE };
      return { command: commandOf('PostToolUse'), trap, remarks };
    },
  };
};

export const claudeCode: HostSetup = {
  title: 'Claude Code',
  sample: (stdout) => ({ payload: { hook_event_name: 'PostToolUse', tool_name: 'Bash', tool_response: { stdout } } }),
  setup,
};
