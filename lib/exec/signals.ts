import type { ChildProcess } from 'node:child_process';
import { isatty } from 'node:tty';

const STOPPING: readonly NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'];
const OTHERS: readonly NodeJS.Signals[] = process.platform === 'win32' ? [] : ['SIGUSR1', 'SIGUSR2'];
const FROM_KEYBOARD: readonly NodeJS.Signals[] = ['SIGINT', 'SIGQUIT'];

/** Passes our signals to the child, and calls `onStop` for each that asks us to end. */
export function forwardSignals(childOf: () => ChildProcess | undefined, onStop: () => void): void {
  for (const signal of [...STOPPING, ...OTHERS]) {
    let count = 0;
    process.on(signal, function forward() {
      const child = childOf();
      count += 1;
      // A terminal has sent Ctrl-C to the child as well, and many programs skip their clean-up on a second one.
      if (!(count === 1 && FROM_KEYBOARD.includes(signal) && isatty(0))) child?.kill(signal);
      if (!STOPPING.includes(signal)) return;
      onStop();
      // With the child gone we are only printing, so a second signal may end us.
      if (!child) process.off(signal, forward);
    });
  }
}
