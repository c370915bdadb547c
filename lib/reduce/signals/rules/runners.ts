import type { RunnerRule } from './rule.ts';

export const RUNNERS: readonly RunnerRule[] = [
  {
    id: 'github-actions',
    detect: /##\[(?:group|error)\]/,
    lines: [
      { role: 'verdict', match: /^##\[error\]/ },
      { role: 'step', match: /^##\[group\]Run / },
      { role: 'clean-up', match: /^Post job cleanup\./ },
      { role: 'script-end', match: /^##\[endgroup\]/ },
      { role: 'job', match: /^Complete job name: / },
      { role: 'noise', match: /^(?:\[command\]|##\[debug\]|Download action repository |shell: |env:$)/ },
    ],
  },
];
