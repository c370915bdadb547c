export const FAILURE = 'ERROR: ledger checksum mismatch in shard 7';

export const logLine = (step) => `[build] compiled unit ${String(step).padStart(5, '0')} of the ledger service`;

/** A build log of 50 characters a line, with one error in the middle. */
export function longLog(lines = 4000) {
  return `${Array.from({ length: lines }, (_, index) => (index === lines / 2 ? FAILURE : logLine(index + 1))).join('\n')}\n`;
}

export const sourceFile = Array.from(
  { length: 300 },
  (_, index) => `export const limit${index} = computeLimit(${index}, 'default');\n`,
).join('');

export const longDiff = `diff --git a/limits.js b/limits.js\n--- /dev/null\n+++ b/limits.js\n@@ -0,0 +1,300 @@\n${sourceFile.replace(/^(?=.)/gm, '+')}`;

export const refIn = (text) => /sha256:[0-9a-f]{16}/.exec(text)?.[0];
