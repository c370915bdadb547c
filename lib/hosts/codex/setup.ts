import { findHooks, hookEntry, policyWords, scopeWords, serverRemarks } from '../common/commands.ts';
import { asList, type Entry, fine, type HostSetup, problem, warning } from '../common/setup.ts';
import { userFolderOf } from './events.ts';

const DIRECT_TOOLS = ['features', 'code_mode', 'direct_only_tool_namespaces'];

const sample: HostSetup['sample'] = (output, transcriptFile) => {
  const call = { tool_name: 'Bash', tool_use_id: 'sample', tool_response: output };
  return {
    payload: { hook_event_name: 'PostToolUse', transcript_path: transcriptFile, ...call },
    transcript: JSON.stringify({ payload: { item: { id: 'sample', exit_code: 1 } } }),
  };
};

const setup: HostSetup['setup'] = (machine, choices) => {
  const userFolder = machine.path(userFolderOf(machine.env, machine.home));
  const folder = machine.scope === 'user' ? userFolder : machine.path(machine.project, '.codex');
  const [hooks, config] = [machine.path(folder, 'hooks.json'), machine.path(folder, 'config.toml')];
  const hook = [...machine.hook, 'codex', ...scopeWords(machine.scope)];
  const [command, ...args] = machine.server;
  // The server gets a bare environment. Passing variables on by name keeps keys and passwords out of the file.
  const fields = { command, args, env_vars: machine.storeVariables };
  const direct = ['functions', 'mcp__trc'].map(
    (value): Entry => ({ kind: 'item', path: DIRECT_TOOLS, value, unwanted: !choices.codexDirectTools }),
  );
  const start = hookEntry('SessionStart', [...hook, ...policyWords(choices)]);

  return {
    presence: { folder: userFolder, program: 'codex' },
    needsPosixShell: true,
    files: [
      { file: config, format: 'toml', entries: [{ kind: 'server', path: ['mcp_servers', 'trc'], fields }, ...direct] },
      { file: hooks, format: 'json', entries: [hookEntry('PostToolUse', hook), start, hookEntry('PreCompact', hook)] },
    ],
    inspect(files) {
      const own = (...path: string[]): unknown => files.value(config, 'toml', ...path);
      const user = (...path: string[]): unknown =>
        files.value(machine.path(userFolder, 'config.toml'), 'toml', ...path);
      const found = (event: string) => findHooks(files.value(hooks, 'json', 'hooks', event))[0];
      const isApproved = ([event, key]: [string, string]): boolean => {
        // Codex resolves the links in `CODEX_HOME` before it names a record.
        return [hooks, machine.path(machine.realPath(folder), 'hooks.json')].some((file) => {
          const state = ['hooks', 'state', `${file}:${key}:${found(event)?.group}:${found(event)?.index}`];
          return user(...state, 'trusted_hash') !== undefined && user(...state, 'enabled') !== false;
        });
      };
      const events = { PostToolUse: 'post_tool_use', SessionStart: 'session_start', PreCompact: 'pre_compact' };
      const isDirect = asList(own(...DIRECT_TOOLS) ?? user(...DIRECT_TOOLS)).includes('functions');
      const remarks = [
        ...serverRemarks(own('mcp_servers', 'trc'), config),
        Object.entries(events).every(isApproved)
          ? fine('the hooks have a trust record; if their commands changed since, approve them again in /hooks')
          : problem('Codex skips hooks until you trust them: start codex, open /hooks and approve the three of trc'),
        isDirect
          ? fine('direct tools are on, so code mode leaves the shell to the hook; scripts cannot call the shell')
          : warning(
              'in code mode, which most Codex models use, nothing is being shortened; ' +
                '"trc install codex --codex-direct-tools" changes that',
            ),
      ];
      if (machine.scope === 'project' && user('projects', machine.project, 'trust_level') !== 'trusted') {
        remarks.push(problem('Codex ignores the .codex folder until you trust this project, which it asks at start'));
      }
      return { command: found('PostToolUse')?.command, remarks };
    },
  };
};

export const codex: HostSetup = {
  title: 'Codex CLI',
  sample,
  setup,
};
