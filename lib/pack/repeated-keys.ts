/**
 * Whether valid JSON has a key twice in one object. `JSON.parse` lets the last one win, so a second `status` would
 * hide a failure. Counting is many times faster than parsing again: a repeat is a key that is written and not kept.
 */
export function repeatsAKey(json: string, parsed: unknown): boolean {
  return countWrittenKeys(json) > countKeptKeys(parsed);
}

function countWrittenKeys(json: string): number {
  let keys = 0;
  for (let at = 0; at < json.length; at += 1) {
    if (json[at] === '"') at = closingQuoteAfter(json, at);
    else if (json[at] === ':') keys += 1;
  }
  return keys;
}

function closingQuoteAfter(json: string, opening: number): number {
  for (let at = json.indexOf('"', opening + 1); ; at = json.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (json[at - 1 - backslashes] === '\\') backslashes += 1;
    if (backslashes % 2 === 0) return at;
  }
}

function countKeptKeys(parsed: unknown): number {
  let keys = 0;
  const unvisited = [parsed];
  while (unvisited.length > 0) {
    const value = unvisited.pop();
    if (typeof value !== 'object' || value === null) continue;
    const children = Object.values(value);
    if (!Array.isArray(value)) keys += children.length;
    for (const child of children) if (typeof child === 'object') unvisited.push(child);
  }
  return keys;
}
