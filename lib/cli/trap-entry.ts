// The program that the exit trap starts. Its words come from `trapScript`.
import { enableCompileCache } from '../config/v8.ts';
import { captureFileIn, firstEnvironmentOf } from '../hosts/hook/processes.ts';

const [hostName = '', folder = '', exitCode, shell, found = '', script = ''] = process.argv.slice(2);
const capture = captureFileIn(found);
const environment = firstEnvironmentOf(Number(shell));

if (capture !== undefined && Object.keys(environment).length > 0) {
  // The command may have exported HOME or TRC_HOME, and the original must go where the host's MCP server will look.
  const { TRC_DISABLE } = process.env;
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, environment, TRC_DISABLE === '1' && { TRC_DISABLE });

  // Only code that is loaded after this call is cached.
  enableCompileCache();
  import('#hook-capture').then(({ shortenCapture }) =>
    shortenCapture({ hostName, folder, exitCode: Number(exitCode), shell: Number(shell), capture, script }),
  );
}
