import { CompressorError } from '../base/errors.ts';
import type { Host } from './contract.ts';

/** A hook pays only for the host that calls it. */
const hosts: Readonly<Record<string, () => Promise<{ readonly host: Host }>>> = {
  'claude-code': () => import('./claude-code.ts'),
  codex: () => import('./codex.ts'),
  opencode: () => import('./opencode.ts'),
  hermes: () => import('./hermes.ts'),
};

export const hostNames: readonly string[] = Object.keys(hosts);

export async function loadHost(name: string): Promise<Host> {
  const load = Object.hasOwn(hosts, name) ? hosts[name] : undefined;
  if (load) return (await load()).host;
  throw new CompressorError('BAD_OPTION', `HOST must be one of ${hostNames.join(', ')}; got ${JSON.stringify(name)}`);
}
