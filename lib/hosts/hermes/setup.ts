import { PRODUCT } from '../../base/version.ts';
import { commandOfShim } from '../common/commands.ts';
import { guidanceOf } from '../common/policy.ts';
import {
  asList,
  type Choices,
  type Entry,
  type Installable,
  type Place,
  problem,
  type Setup,
  warning,
} from '../common/setup.ts';
import { host } from './events.ts';

/** The home of the profile in use. */
function homeOf(place: Place): string {
  if (place.env.HERMES_HOME) return place.path(place.env.HERMES_HOME);
  const root = place.path(place.home, '.hermes');
  const active = place.read(place.path(root, 'active_profile'))?.trim();
  const profiles = place.path(root, 'profiles');
  return active && place.list(profiles).includes(active) ? place.path(profiles, active) : root;
}

function setup(place: Place, { policy }: Choices): Setup {
  const home = homeOf(place);
  const config = place.path(home, 'config.yaml');
  const folder = place.path(place.scope === 'user' ? home : place.path(place.project, '.hermes'), 'plugins', PRODUCT);
  const plugin = place.path(folder, '__init__.py');
  const settings = { command: [...place.hook, 'hermes'], guidance: guidanceOf(policy, host.restoreTool) };
  // The host may fill a missing list with the plugins that it has. A list made by us would leave those off.
  const needsList = place.list(place.path(home, 'plugins')).some((name) => name !== PRODUCT);
  const enabled: Entry = { kind: 'item', path: ['plugins', 'enabled'], value: PRODUCT, needsList };

  return {
    signs: { folder: home, program: 'hermes' },
    files: [
      { file: plugin, shim: 'hermes/plugin.py', settings, litter: place.path(folder, '__pycache__') },
      { file: place.path(folder, 'plugin.yaml'), shim: 'hermes/plugin.yaml' },
      ...(place.scope === 'user' ? [{ file: config, format: 'yaml' as const, entries: [enabled] }] : []),
    ],
    inspect(files) {
      const isIn = (list: string): boolean => asList(files.value(config, 'yaml', 'plugins', list)).includes(PRODUCT);
      const isOn = isIn('enabled') && !isIn('disabled');
      const remarks = isOn ? [] : [problem(`the plugin is off: run "hermes plugins enable ${PRODUCT}"`)];
      if (place.scope === 'project' && place.env.HERMES_ENABLE_PROJECT_PLUGINS !== '1') {
        remarks.push(warning("Hermes loads a project's plugins only with HERMES_ENABLE_PROJECT_PLUGINS=1"));
      }
      return { command: commandOfShim(files.text(plugin)), remarks };
    },
  };
}

export const hermes: Installable = {
  title: 'Hermes Agent',
  sample: (output) => ({ payload: { tool: 'terminal', result: JSON.stringify({ output, exit_code: 1 }) } }),
  setup,
};
