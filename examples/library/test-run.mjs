/** What a real test runner might print: 200 KB, with the one line that matters in the middle. */
export function runTests() {
  const lines = Array.from(
    { length: 5000 },
    (_, index) => `PASS test/cart/case-${index + 1}.test.js (${index % 90} ms)`,
  );
  lines[2500] = 'Error: connect ECONNRESET while charging order 7731';
  return { output: `${lines.join('\n')}\nTests: 1 failed, 4999 passed, 5000 total\n`, exitCode: 1 };
}

/** Plays the model: runs the tests, asks for a line that was left out, then stops. It prints what it is sent. */
export function nextCall(results) {
  const latest = results.at(-1);
  if (latest !== undefined) console.log(`--- the model reads ${latest.length} characters\n${latest}`);
  if (results.length === 0) return { name: 'shell', args: { command: 'npm test' } };
  if (results.length > 1) return undefined;
  return { name: 'restore_result', args: { ref: /sha256:\w+/.exec(latest)[0], lines: '1200:1200' } };
}
