// A benchmark that misses a target goes on, so that its tables are whole. The run then fails, and names each miss.
const misses = [];

process.on('exit', () => {
  for (const what of misses) console.error(`missed: ${what}`);
  if (misses.length > 0) process.exitCode = 1;
});

export function miss(what) {
  misses.push(what);
}

/** Holds a figure to its target, and gives a table's cell for the two. A figure that was not measured is a miss. */
export function atMost(most, figure, what) {
  const isMet = typeof figure === 'number' && figure <= most;
  const shown = Number.isInteger(figure) ? figure : figure?.toFixed(2);
  if (!isMet) miss(`${what} is ${shown}, and should be at most ${most}`);
  return `${shown} (${isMet ? 'at most' : 'MISSES'} ${most})`;
}
