const [QUOTE, COLON, BACKSLASH] = [0x22, 0x3a, 0x5c];

/**
 * Whether valid JSON has a key twice in one object. `JSON.parse` lets the last one win, so a second `status` would
 * hide a failure. Counting is many times faster than parsing again: a repeat is a key that is written and not kept.
 */
export function repeatsAKey(json: string, parsed: unknown): boolean {
  return countWrittenKeys(json) > countKeptKeys(parsed);
}

function countWrittenKeys(json: string): number {
  let keys = 0;
  let isInString = false;
  for (let at = 0; at < json.length; at += 1) {
    const unit = json.charCodeAt(at);
    if (unit === BACKSLASH) at += 1;
    else if (unit === QUOTE) isInString = !isInString;
    else if (unit === COLON && !isInString) keys += 1;
  }
  return keys;
}

function countKeptKeys(parsed: unknown): number {
  let keys = 0;
  const unvisited = [parsed];
  while (unvisited.length > 0) {
    const value = unvisited.pop();
    if (typeof value !== 'object' || value === null) continue;
    const children = Object.values(value);
    if (!Array.isArray(value)) keys += children.length;
    for (const child of children) unvisited.push(child);
  }
  return keys;
}
