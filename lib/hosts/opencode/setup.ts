import { commandOfShim, serverRemarks } from '../common/commands.ts';
import { guidanceOf } from '../common/policy.ts';
import type { Choices, Installable, Place, SettingsFile, Setup } from '../common/setup.ts';
import { host } from './events.ts';

function setup(place: Place, { policy }: Choices): Setup {
  const { OPENCODE_CONFIG_DIR: moved, XDG_CONFIG_HOME: configHome } = place.env;
  const userFolder = place.path(moved || place.path(configHome || place.path(place.home, '.config'), 'opencode'));
  const [configFolder, pluginFolder] =
    place.scope === 'user' ? [userFolder, userFolder] : [place.project, place.path(place.project, '.opencode')];
  const plugin = place.path(pluginFolder, 'plugins', 'trc.js');
  const [plain, commented] = [place.path(configFolder, 'opencode.json'), place.path(configFolder, 'opencode.jsonc')];
  // The host merges both files, so an entry in the other one would override a server that the user wrote.
  const isTaken = /"trc"\s*:/.test(place.read(plain) ?? '');
  const config = !isTaken && place.list(configFolder).includes('opencode.jsonc') ? commented : plain;
  const fields = { type: 'local', command: place.server };
  const configFile = (file: string): SettingsFile => ({
    file,
    format: 'json',
    entries: [{ kind: 'server', path: ['mcp', 'trc'], fields, unwanted: file !== config }],
  });
  const settings = { command: [...place.hook, 'opencode'], guidance: guidanceOf(policy, host.restoreTool) };

  return {
    signs: { folder: userFolder, program: 'opencode' },
    files: [configFile(plain), configFile(commented), { file: plugin, shim: 'opencode/plugin.js', settings }],
    inspect(files) {
      const server = files.value(commented, 'json', 'mcp', 'trc') ?? files.value(plain, 'json', 'mcp', 'trc');
      return { command: commandOfShim(files.text(plugin)), remarks: serverRemarks(server, config) };
    },
  };
}

export const opencode: Installable = {
  title: 'OpenCode',
  sample: (output) => ({ payload: { input: { tool: 'bash' }, output: { output, metadata: { exit: 1 } } } }),
  setup,
};
