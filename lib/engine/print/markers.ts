const SOURCE_LABEL = '[source] ';
const LIKE_A_MARKER = /^\s*\[(?:trc\b|lines? \d|prefix[ \]]|×\d|source\] |…\d)/;
const GAP = /^\[lines? (\d+)(?:-(\d+))?(?:: .*)?\]$/;
const PREFIX = /^\[prefix(?: .*)?\]$/s;

/** `contents` says what the lines hold, such as "40 paths in ./vendor". */
export function gapMarker(from: number, to: number, contents?: string): string {
  const lines = from === to ? `line ${from}` : `lines ${from}-${to}`;
  return contents ? `[${lines}: ${contents}]` : `[${lines}]`;
}

/** Each line below it starts with `prefix` in the original. The empty prefix ends the one before. */
export function prefixMarker(prefix: string): string {
  return prefix === '' ? '[prefix]' : `[prefix ${prefix}]`;
}

/** Stands inside a line for the characters that were folded away. */
export function foldMarker(chars: number): string {
  return `[…${chars} chars]`;
}

/** Leads a line that stands for `count` lines, itself included. */
export function countMarker(count: number, likeness = ''): string {
  return likeness ? `[×${count} ${likeness}] ` : `[×${count}] `;
}

/** What must lead a line of the source so that it is not read as ours. Empty for most. */
export function labelFor(line: string): string {
  return LIKE_A_MARKER.test(line) ? SOURCE_LABEL : '';
}

/** Whether a text has our header, and gaps and kept lines that add up to what the header says. */
export function accountsForEveryLine(text: string): boolean {
  const total = /^\[trc: (?:kept \d+ of |all )?(\d+) lines?\b/.exec(text)?.[1];
  if (total === undefined) return false;
  let reached = 0;
  for (const line of text.split('\n').slice(1, -1)) {
    if (PREFIX.test(line)) continue;
    const gap = GAP.exec(line);
    if (gap && Number(gap[1]) !== reached + 1) return false;
    reached = gap ? Number(gap[2] ?? gap[1]) : reached + 1;
  }
  return reached === Number(total);
}

/** RFC 6901. */
export function pointerTo(keys: readonly string[]): string {
  return keys.map((key) => `/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}

/** What stands before a value in a reply. A pointer that could be misread is written as a JSON string. */
export function pointerLabel(pointer: string): string {
  if (pointer === '') return '';
  return `${/[\0-\x1f]|: /.test(pointer) ? JSON.stringify(pointer) : pointer}: `;
}
