export const POLICIES = ['off', 'balanced', 'aggressive'] as const;
export type Policy = (typeof POLICIES)[number];

const HABITS = {
  balanced:
    'Prefer fewer tool calls: combine related checks, and do not repeat a call whose result you still have. ' +
    'Prefer narrow reads: search first, then read the lines you need.',
  aggressive:
    'Make as few tool calls as the task allows: plan first, batch independent calls, and never repeat a call whose ' +
    'result you still have. Keep reads narrow: search first, read line ranges rather than whole files, and use ' +
    'quiet flags and filters.',
};

const LIMITS =
  'Never skip tests, security checks, fresh evidence after a change, or error investigation to save calls. ' +
  "The user's task and the host's instructions come first.";

/** What the model is told at the start of a session. Empty when the policy is off. */
export function guidanceOf(policy: Policy, restoreTool: string): string {
  if (policy === 'off') return '';
  const restoring =
    'Long results are shortened and marked [trc: ...]. ' +
    `To see a part that was left out, restore it with ${restoreTool} instead of rerunning the call.`;
  return `Tool use (trc, ${policy}). ${HABITS[policy]} ${restoring} ${LIMITS}`;
}
