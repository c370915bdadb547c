import { isCompressorError, messageOf } from '../../base/errors.ts';
import { loadConfiguration } from '../../config/settings.ts';
import { openStore } from '../../store/open.ts';
import { shellWords } from '../common/commands.ts';
import { fine, type HostSetup, problem, type Remark, type Scope, warning } from '../common/setup.ts';
import { type Activity, lastActivity } from '../hook/activity.ts';
import { hostSetups } from '../setups.ts';
import { fileReader, isPresent, setupOf } from './installer.ts';
import { describeMachine } from './machine.ts';
import { probeHook, probeTrap } from './probes.ts';

export interface HostDiagnosis {
  readonly host: string;
  readonly found: boolean;
  readonly installs: readonly { readonly scope: Scope; readonly remarks: readonly Remark[] }[];
  readonly lastCall: Activity | null;
  readonly lastError: Activity | null;
}

export interface Diagnosis {
  readonly healthy: boolean;
  readonly settings: readonly Remark[];
  readonly hosts: readonly HostDiagnosis[];
}

export async function diagnose(): Promise<Diagnosis> {
  const settings = await checkSettings();
  const hosts = Object.entries(hostSetups).map(([name, host]) => diagnoseHost(name, host));
  const remarks = [...settings, ...hosts.flatMap(({ installs }) => installs.flatMap((install) => install.remarks))];
  return { healthy: remarks.every(({ level }) => level !== 'problem'), settings, hosts };
}

async function checkSettings(): Promise<Remark[]> {
  const remarks: Remark[] = [];
  try {
    const configuration = loadConfiguration();
    const { disabled, project, settings } = configuration;
    if (disabled) remarks.push(warning('TRC_DISABLE=1 is set, so everything passes through'));
    if (project && project.ignoredKeys.length > 0) {
      const keys = project.ignoredKeys.map((key) => JSON.stringify(key)).join(', ');
      remarks.push(warning(`a project can only show more, so these keys of ${project.file} are ignored: ${keys}`));
    }
    const store = await openStore(configuration);
    try {
      // Nothing is committed, so the check leaves no entry behind.
      await (await store?.begin())?.abort();
    } finally {
      await store?.close();
    }
    const lasts = store && settings.store !== 'memory';
    remarks.push(
      lasts ? fine('the store takes originals') : warning('the store keeps nothing that a hook could restore'),
    );
  } catch (error) {
    const isStore = isCompressorError(error) && error.code === 'STORE_UNAVAILABLE';
    remarks.push(problem(`${isStore ? 'the store does not work: ' : ''}${messageOf(error)}`));
  }
  return remarks;
}

function diagnoseHost(name: string, host: HostSetup): HostDiagnosis {
  const user = setupOf(host, 'user');
  const userFiles = user.files.map(({ file }) => file);
  // In the home folder, the project's files can be the user's.
  const hasProject = setupOf(host, 'project').files.every(({ file }) => !userFiles.includes(file));
  const scopes: Scope[] = hasProject ? ['user', 'project'] : ['user'];
  return {
    host: name,
    found: isPresent(user),
    installs: scopes
      .map((scope) => ({ scope, remarks: checkInstall(name, host, scope) }))
      .filter(({ remarks }) => remarks.length > 0),
    lastCall: lastActivity(name, 'call') ?? null,
    lastError: lastActivity(name, 'error') ?? null,
  };
}

/** No remarks, if we are not installed in this scope. */
function checkInstall(name: string, host: HostSetup, scope: Scope): Remark[] {
  try {
    const { command, trap, remarks } = setupOf(host, scope).inspect(fileReader());
    if (command === undefined) return [];
    // A project's files may have come with a clone, and a check-up must not run a stranger's command.
    const start = shellWords([...describeMachine(scope).hook, name]);
    const isThisCopy = (text: string): boolean =>
      text.startsWith(start) && /^(?: [\w-]+)*(?: 2>\/dev\/null \|\| true)?$/.test(text.slice(start.length));
    if (scope === 'project' && ![command, trap?.command ?? command].every(isThisCopy)) {
      return [problem('another copy wrote the command, so it was not run; run "trc install --scope project" again')];
    }
    const probed = probeHook(host, command);
    return [probed, ...(trap && probed.level === 'ok' ? [probeTrap(trap)] : []), ...remarks];
  } catch (error) {
    if (!isCompressorError(error)) throw error;
    return [problem(error.message)];
  }
}
