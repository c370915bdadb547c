import type { Configuration } from '../../config/settings.ts';
import type { Host } from '../common/contract.ts';
import type { Policy } from '../common/policy.ts';
import type { Scope } from '../common/setup.ts';

export interface HookFlags {
  readonly policy?: Policy | undefined;
  readonly noFailureTrap?: boolean | undefined;
  readonly scope?: Scope | undefined;
}

/** What one run of the hook knows besides its event. */
export interface HookContext {
  readonly name: string;
  readonly host: Host;
  readonly flags: HookFlags;
  /** Where the agent works. */
  readonly folder: string;
  readonly timeoutMs: number;
  readonly configuration: Configuration;
}
