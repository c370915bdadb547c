import { POLICIES } from '../hosts/common/policy.ts';
import { choice, toggle } from '../options/option.ts';

export const scopeOption = choice(['user', 'project'], 'user', "The user's settings, or those of this folder");

/** The flags that `install` passes on to `hook`. */
export const hookOptions = {
  scope: scopeOption,
  policy: choice(POLICIES, 'off', 'Guidance on tool use, given at the start of a session'),
  noFailureTrap: toggle('Claude Code: leave the output of failed commands alone'),
};

export const dryRunOption = toggle('Show the changes as a diff, and write nothing');
