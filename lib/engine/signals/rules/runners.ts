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
  {
    id: 'travis',
    detect: /travis_(?:fold|time):start:|^Using worker: /m,
    lines: [
      { role: 'verdict', match: /^(?:The command .*)?" (?:failed and )?exited with [1-9]/ },
      { role: 'verdict', match: /^(?:No output has been received in|The job exceeded the maximum)/ },
      { role: 'command', match: /^\$ / },
      { role: 'clean-up', match: /^(?:Done\. Your build exited|Your build has been stopped)/ },
      { role: 'noise', match: /^travis_(?:fold|time):\S+$|^The command .*" exited with 0/ },
    ],
  },
];
