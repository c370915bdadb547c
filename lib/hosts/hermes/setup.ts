import { PRODUCT } from '../../base/version.ts';
import { commandOfPlugin } from '../common/commands.ts';
import { guidanceOf } from '../common/policy.ts';
import { asList, type Entry, type HostSetup, type Machine, problem, warning } from '../common/setup.ts';
import { host } from './events.ts';

/** The home of the profile in use. */
function homeOf(machine: Machine): string {
  if (machine.env.HERMES_HOME) return machine.path(machine.env.HERMES_HOME);
  const appData = machine.isWindows && machine.env.LOCALAPPDATA;
  const root = appData ? machine.path(appData, 'hermes') : machine.path(machine.home, '.hermes');
  const active = machine.read(machine.path(root, 'active_profile'))?.trim();
  const profiles = machine.path(root, 'profiles');
  return active && machine.list(profiles).includes(active) ? machine.path(profiles, active) : root;
}

const setup: HostSetup['setup'] = (machine, { policy }) => {
  const home = homeOf(machine);
  const config = machine.path(home, 'config.yaml');
  const folder = machine.path(
    machine.scope === 'user' ? home : machine.path(machine.project, '.hermes'),
    'plugins',
    PRODUCT,
  );
  const plugin = machine.path(folder, '__init__.py');
  const settings = { command: [...machine.hook, 'hermes'], guidance: guidanceOf(policy, host.restoreTool) };
  // The host may fill a missing list with the plugins that it has. A list made by us would leave those off.
  const needsList = machine.list(machine.path(home, 'plugins')).some((name) => name !== PRODUCT);
  const enabled: Entry = { kind: 'item', path: ['plugins', 'enabled'], value: PRODUCT, needsList };

  return {
    presence: { folder: home, program: 'hermes' },
    files: [
      { file: plugin, source: 'hermes/plugin.py', settings, cacheFolder: machine.path(folder, '__pycache__') },
      { file: machine.path(folder, 'plugin.yaml'), source: 'hermes/plugin.yaml' },
      ...(machine.scope === 'user' ? [{ file: config, format: 'yaml' as const, entries: [enabled] }] : []),
    ],
    inspect(files) {
      const isIn = (list: string): boolean => asList(files.value(config, 'yaml', 'plugins', list)).includes(PRODUCT);
      const isOn = isIn('enabled') && !isIn('disabled');
      const remarks = isOn ? [] : [problem(`the plugin is off: run "hermes plugins enable ${PRODUCT}"`)];
      if (machine.scope === 'project' && machine.env.HERMES_ENABLE_PROJECT_PLUGINS !== '1') {
        remarks.push(warning("Hermes loads a project's plugins only with HERMES_ENABLE_PROJECT_PLUGINS=1"));
      }
      return { command: commandOfPlugin(files.text(plugin)), remarks };
    },
  };
};

export const hermes: HostSetup = {
  title: 'Hermes Agent',
  sample: (output) => ({ payload: { tool: 'terminal', result: JSON.stringify({ output, exit_code: 1 }) } }),
  setup,
};
