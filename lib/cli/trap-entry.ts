// The program that the exit trap starts. Its words come from `trapScript`.
import { firstEnvironmentOf } from '../hosts/hook/processes.ts';

const [hostName = '', folder = '', exitCode, shell, capture = ''] = process.argv.slice(2);

// The command may have exported HOME or TRC_HOME, and the original must go where the host's MCP server will look.
// Only then is the rest loaded, since a library in it reads the home folder as it loads.
const { TRC_DISABLE } = process.env;
for (const name of Object.keys(process.env)) delete process.env[name];
Object.assign(process.env, firstEnvironmentOf(Number(shell)), TRC_DISABLE === '1' && { TRC_DISABLE });

import('../hosts/hook/capture.ts').then(({ shortenCapture }) =>
  shortenCapture({ hostName, folder, exitCode: Number(exitCode), shell: Number(shell), capture }),
);
