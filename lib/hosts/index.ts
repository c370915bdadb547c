import { badOption } from '../base/errors.ts';
import type { Host } from './common/contract.ts';

/** A hook pays only for the host that calls it. */
const hosts = {
  'claude-code': () => import('./claude-code/events.ts'),
  codex: () => import('./codex/events.ts'),
  opencode: () => import('./opencode/events.ts'),
  hermes: () => import('./hermes/events.ts'),
  pi: () => import('./pi/events.ts'),
  copilot: () => import('./copilot/events.ts'),
  gemini: () => import('./gemini/events.ts'),
  kilo: () => import('./kilo/events.ts'),
};

export type HostName = keyof typeof hosts;
export const hostNames = Object.keys(hosts) as readonly HostName[];

export function checkHostName(name: string): HostName {
  if (Object.hasOwn(hosts, name)) return name as HostName;
  throw badOption(`HOST must be one of ${hostNames.join(', ')}; got ${JSON.stringify(name)}`);
}

export async function loadHost(name: string): Promise<Host> {
  return (await hosts[checkHostName(name)]()).host;
}
