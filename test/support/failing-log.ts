export const ERROR_LINE = 'Error: connect ECONNRESET while charging order 7731';

/** A line that no shortened form of `failingLog` has a reason to keep. */
export const passingLine = (number, run = 0) =>
  `PASS test/cart/case-${run}-${number}.test.js (${(number * 7) % 90} ms)`;

/** A test run of about 43 characters a line, with one error in the middle. Each `run` has its own text. */
export function failingLog(lines = 5000, run = 0) {
  const log = Array.from({ length: lines }, (_, index) => passingLine(index + 1, run));
  log[lines >> 1] = ERROR_LINE;
  return `${log.join('\n')}\nTests: 1 failed, ${lines - 1} passed, ${lines} total\n`;
}

export const refIn = (text) => /sha256:[0-9a-f]{16}/.exec(text)?.[0];
