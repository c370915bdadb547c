import { commandOfPlugin, serverRemarks } from '../common/commands.ts';
import { guidanceOf } from '../common/policy.ts';
import { type HostSetup, warning } from '../common/setup.ts';
import { host } from './events.ts';

const setup: HostSetup['setup'] = (machine, { policy }) => {
  const { env, home, project, scope, path } = machine;
  const userFolder = path(env.PI_CODING_AGENT_DIR?.replace(/^~(?=\/|$)/, () => home) || path(home, '.pi', 'agent'));
  const folder = scope === 'user' ? userFolder : path(project, '.pi');
  const [plugin, servers] = [path(folder, 'extensions', 'trc.js'), path(folder, 'mcp.json')];
  const [command, ...args] = machine.server;
  // Without `exposure`, only scripts could call the restore tool.
  const fields = { command, args, exposure: 'direct' };
  const settings = { command: [...machine.hook, 'pi'], guidance: guidanceOf(policy, host.restoreTool) };

  return {
    presence: { folder: userFolder, program: 'pi' },
    files: [
      { file: servers, format: 'json', entries: [{ kind: 'server', path: ['mcpServers', 'trc'], fields }] },
      { file: plugin, source: 'pi/plugin.js', settings },
    ],
    inspect(files) {
      const remarks = serverRemarks(files.value(servers, 'json', 'mcpServers', 'trc'), servers);
      if (scope === 'project') remarks.push(warning('pi loads the .pi folder only in a project that you trust'));
      return { command: commandOfPlugin(files.text(plugin)), remarks };
    },
  };
};

export const pi: HostSetup = {
  title: 'pi',
  sample: (text) => ({ payload: { toolName: 'bash', input: { command: 'make' }, content: [{ type: 'text', text }] } }),
  setup,
};
