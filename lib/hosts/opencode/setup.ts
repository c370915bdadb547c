import { commandOfPlugin, serverRemarks } from '../common/commands.ts';
import { guidanceOf } from '../common/policy.ts';
import type { HostSetup, SettingsFile } from '../common/setup.ts';
import { host } from './events.ts';

const setup: HostSetup['setup'] = (machine, { policy }) => {
  const { OPENCODE_CONFIG_DIR: moved, XDG_CONFIG_HOME: configHome } = machine.env;
  const userFolder = machine.path(
    moved || machine.path(configHome || machine.path(machine.home, '.config'), 'opencode'),
  );
  const [configFolder, pluginFolder] =
    machine.scope === 'user' ? [userFolder, userFolder] : [machine.project, machine.path(machine.project, '.opencode')];
  const plugin = machine.path(pluginFolder, 'plugins', 'trc.js');
  const [plain, commented] = [
    machine.path(configFolder, 'opencode.json'),
    machine.path(configFolder, 'opencode.jsonc'),
  ];
  // The host merges both files, so an entry in the other one would override a server that the user wrote.
  const isTaken = /"trc"\s*:/.test(machine.read(plain) ?? '');
  const config = !isTaken && machine.list(configFolder).includes('opencode.jsonc') ? commented : plain;
  const fields = { type: 'local', command: machine.server };
  const configFile = (file: string): SettingsFile => ({
    file,
    format: 'json',
    entries: [{ kind: 'server', path: ['mcp', 'trc'], fields, unwanted: file !== config }],
  });
  const settings = { command: [...machine.hook, 'opencode'], guidance: guidanceOf(policy, host.restoreTool) };

  return {
    presence: { folder: userFolder, program: 'opencode' },
    files: [configFile(plain), configFile(commented), { file: plugin, source: 'opencode/plugin.js', settings }],
    inspect(files) {
      const server = files.value(commented, 'json', 'mcp', 'trc') ?? files.value(plain, 'json', 'mcp', 'trc');
      return { command: commandOfPlugin(files.text(plugin)), remarks: serverRemarks(server, config) };
    },
  };
};

export const opencode: HostSetup = {
  title: 'OpenCode',
  sample: (output) => ({ payload: { input: { tool: 'bash' }, output: { output, metadata: { exit: 1 } } } }),
  setup,
};
