import { commandOfPlugin, serverRemarks } from '../common/commands.ts';
import { guidanceOf } from '../common/policy.ts';
import type { Choices, HostSetup, Machine, SettingsFile, Setup } from '../common/setup.ts';
import { host } from './events.ts';

/** The set-up of OpenCode, or of a host that is made from it and has its own `name` in every path and variable. */
export function openCodeSetup(name: string, title: string): HostSetup {
  return {
    title,
    sample: (output) => ({
      payload: {
        agent: 'build',
        input: { tool: 'bash', args: { command: 'make' } },
        output: { output, metadata: { exit: 1 } },
      },
    }),
    setup: (machine, choices) => setup(name, machine, choices),
  };
}

function setup(name: string, machine: Machine, { policy }: Choices): Setup {
  const { env, home, project, path } = machine;
  const userFolder = path(
    env[`${name.toUpperCase()}_CONFIG_DIR`] || path(env.XDG_CONFIG_HOME || path(home, '.config'), name),
  );
  const [configFolder, pluginFolder] =
    machine.scope === 'user' ? [userFolder, userFolder] : [project, path(project, `.${name}`)];
  const plugin = path(pluginFolder, 'plugins', 'trc.js');
  const [plain, commented] = [path(configFolder, `${name}.json`), path(configFolder, `${name}.jsonc`)];
  // The host merges both files, so an entry in the other one would override a server that the user wrote.
  const isTaken = /"trc"\s*:/.test(machine.read(plain) ?? '');
  const config = !isTaken && machine.list(configFolder).includes(`${name}.jsonc`) ? commented : plain;
  const fields = { type: 'local', command: machine.server };
  const configFile = (file: string): SettingsFile => ({
    file,
    format: 'json',
    entries: [{ kind: 'server', path: ['mcp', 'trc'], fields, unwanted: file !== config }],
  });
  const settings = { command: [...machine.hook, name], guidance: guidanceOf(policy, host.restoreTool) };

  return {
    presence: { folder: userFolder, program: name },
    files: [configFile(plain), configFile(commented), { file: plugin, source: 'opencode/plugin.js', settings }],
    inspect(files) {
      const server = files.value(commented, 'json', 'mcp', 'trc') ?? files.value(plain, 'json', 'mcp', 'trc');
      return { command: commandOfPlugin(files.text(plugin)), remarks: serverRemarks(server, config) };
    },
  };
}

export const opencode = openCodeSetup('opencode', 'OpenCode');
