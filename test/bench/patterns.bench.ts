// Times every built-in regular expression on texts pumped from its own words, and lists those whose time outgrows the text.
import { spawnSync } from 'node:child_process';
import { builtInPatterns } from '../support/patterns.ts';
import { miss } from './targets.ts';
import { printTable } from './timing.ts';

const SHORT = 1000;
const LONG = 16_000;
/** Sixteen times the text: linear is 16 times the time, and quadratic 256. */
const MOST_GROWTH = 80;
const SUSPECTS = 4;
const FILLERS = [...' \t\naA1_-.:/\\"=,([{$<*', '\\n', '\x1b[0m', 'a ', 'a.', 'a:1', '1.', 'aA', '\\"', 'é'];

/** Files whose patterns never see more than so many characters at once, whatever the input. */
const SEES_AT_MOST = {
  // A plugin file of our own, or a number.
  'hosts/common/commands.ts': 4000,
  'store/render-stats.ts': 20,
  // Only the start of a line is judged.
  'engine/signals/vocabulary.ts': 400,
  'engine/classify/shape.ts': 600,
  'engine/read/log/repeats.ts': 600,
  'engine/ends.ts': 300,
  'engine/outcome/lines.ts': 400,
  'engine/outcome/fields.ts': 2000,
  // Only the start of a command is judged.
  'engine/classify/command/powershell.ts': 16_384,
  'engine/classify/call.ts': 2000,
};
/** It joins the alternatives of other files, and each of those is timed in its own. */
const JOINER = 'engine/signals/patterns.ts';
/** Only a string that never ends is slow here, and these patterns see valid JSON alone. */
const JSON_STRING = String.raw`("[^"\\]*(?:\\.[^"\\]*)*")|\s+`;

/** Each a function from a length to a text: a word of the pattern, then many of something, then a dead end. */
function pumpsFor({ source }) {
  const spelt = source.replace(/\\[a-zA-Z]|\{[\d,]+\}|\(\?<?[:=!]/g, '|').replace(/\\(.)/g, '$1');
  const words = new Set(['', ...(spelt.match(/[^|()[\]?*+^$]{1,16}/g) ?? [])]);
  const pump = (lead, unit) => (length) => `${lead}${unit.repeat(length / unit.length)}\0!`;
  return [...words].flatMap((word) => FILLERS.flatMap((filler) => [pump(word, filler), pump('', word + filler)]));
}

function msOf(pattern, text) {
  const start = performance.now();
  pattern.lastIndex = 0;
  if (pattern.global) text.match(pattern);
  else pattern.test(text);
  return performance.now() - start;
}

// The least of a few runs is the one that nothing else on the machine disturbed.
const leastMs = (pattern, text, runs = 3) => Math.min(...Array.from({ length: runs }, () => msOf(pattern, text)));

function worstOf(pattern) {
  const slowest = (pumps, count, runs) =>
    pumps
      .map(({ pump }) => ({ pump, ms: leastMs(pattern, pump(SHORT), runs) }))
      .sort((a, b) => b.ms - a.ms)
      .slice(0, count);
  const suspects = slowest(
    slowest(
      pumpsFor(pattern).map((pump) => ({ pump })),
      10 * SUSPECTS,
      1,
    ),
    SUSPECTS,
    5,
  );
  const timed = suspects.map(({ pump, ms }) => ({ pump, shortMs: ms, longMs: leastMs(pattern, pump(LONG)) }));
  return timed.sort((a, b) => b.longMs - a.longMs)[0];
}

async function report() {
  const patterns = (await builtInPatterns()).filter(
    ({ file, pattern }) => file !== JOINER && pattern.source !== JSON_STRING,
  );
  const steep = patterns
    .map((found) => ({ ...found, ...worstOf(found.pattern) }))
    .filter(({ shortMs, longMs }) => longMs > MOST_GROWTH * shortMs);
  const code = (text) => `\`${text.replaceAll('|', '\\|')}\``;
  const rows = steep.map(({ file, pattern, pump }) => {
    const most = SEES_AT_MOST[file];
    if (!most) miss(`patterns, one in ${file} is not linear, and may see any length of text`);
    return [
      file,
      code(pattern.source.slice(0, 50)),
      code(JSON.stringify(pump(24))),
      most ?? 'any',
      leastMs(pattern, pump(most ?? LONG)).toFixed(2),
    ];
  });
  const title = `Patterns that are not linear: ${steep.length} of ${patterns.length}`;
  printTable(title, ['file', 'pattern', 'worst text', 'most characters seen', 'ms for those'], rows);
}

// Patterns are caught as they are made, so this takes a process in which no other benchmark has loaded them.
if (process.argv[1] === import.meta.filename) await report();
else if (spawnSync(process.execPath, [...process.execArgv, import.meta.filename], { stdio: 'inherit' }).status !== 0) {
  miss('patterns, as reported above');
}
