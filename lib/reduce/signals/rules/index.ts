import { githubActions } from './github-actions.ts';
import type { Rule } from './rule.ts';

export const RULES: readonly Rule[] = [githubActions];
