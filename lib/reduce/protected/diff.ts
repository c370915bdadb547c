import stripAnsi from 'strip-ansi';

const UNIFIED_HUNK = /^@{2,9} (?:-\d+(?:,(\d+))? ){1,8}\+\d+(?:,(\d+))? @@/;
const CONTEXT_HUNK = /^\*\*\* \d+(?:,\d+)? \*{4}$/;
const NORMAL_HUNK = /^\d+(?:,\d+)?[acd]\d+(?:,\d+)?\r?$/m;
const FILE_HEADER =
  /^(?:diff |index [\da-f]|Index: |={67}$|(?:---|\+\+\+|\*\*\*) \S|(?:old|new|new file|deleted file) mode |(?:dis)?similarity index |(?:rename|copy) (?:from|to) |Binary files |Only in )/;
const COMMIT = /^commit [\da-f]{7,64}\b/;
const MAIL = /^From [\da-f]{40,64} /;
const ENVELOPE = '*** Begin Patch';

/** The lines that may follow the start of each kind of part. */
const BODIES = {
  unified: /^[-+\\]/,
  context: /^(?:[-+! ] |\*{15}|--- \d|\\ |[-+! ]?$)/,
  normal: /^(?:[<>](?: |$)|---$|\\ )/,
  binary: /^(?:(?:literal|delta) \d+|[A-Za-z][!-~]{5,65}|)$/,
  envelope: /^(?:[-+ ]|@@|\*\*\* (?!End Patch)|$)/,
  commit: /^(?: |[A-Z][A-Za-z]+:|---$|$)/,
  mail: /^(?!diff |--- \S)/,
} as const;
type Part = keyof typeof BODIES;

/** A diff with no `@@` or like mark is known only by a hunk this near its start. */
const NORMAL_START_CHARS = 4096;

/** Whether diffs make up over half of the text. The messages of their commits count for neither side. */
export function isMostlyDiff(sample: string): boolean {
  if (!mayHoldDiff(sample)) return false;
  const reader = new DiffReader();
  const chars = { diff: 0, message: 0, other: 0 };
  for (let start = 0; start < sample.length && 2 * chars.other < sample.length; ) {
    const end = sample.indexOf('\n', start) + 1 || sample.length + 1;
    const line = withoutColour(sample.slice(start, end - 1));
    chars[reader.roleOf(line)] += line.length + 1;
    start = end;
  }
  return reader.sawChange && chars.diff > chars.other;
}

/** Plain searches, which spare an ordinary log the reading of its lines. */
function mayHoldDiff(sample: string): boolean {
  const start = sample.slice(0, NORMAL_START_CHARS);
  return (
    sample.includes('@@ -') ||
    start.includes('diff --git ') ||
    start.includes(ENVELOPE) ||
    start.includes(' ****') ||
    NORMAL_HUNK.test(start.includes('\x1b') ? start.split('\n').map(withoutColour).join('\n') : start)
  );
}

/** A carriage return inside a line is the file's own, and redraws nothing. */
function withoutColour(line: string): string {
  const text = line.endsWith('\r') ? line.slice(0, -1) : line;
  return text.includes('\x1b') ? stripAnsi(text) : text;
}

function partStartedBy(line: string): Part | undefined {
  if (CONTEXT_HUNK.test(line)) return 'context';
  if (line === 'GIT binary patch') return 'binary';
  if (line === ENVELOPE) return 'envelope';
  if (NORMAL_HUNK.test(line)) return 'normal';
  if (COMMIT.test(line)) return 'commit';
  return MAIL.test(line) ? 'mail' : undefined;
}

class DiffReader {
  sawChange = false;
  #part: Part | undefined;
  /** Indented lines belong to a unified hunk only as far as its header says: a log has them too. */
  #contextLeft = 0;

  roleOf(line: string): 'diff' | 'message' | 'other' {
    if (this.#part === 'unified' && (line === '' || line[0] === ' ') && this.#contextLeft-- > 0) return 'diff';
    const hunk = UNIFIED_HUNK.exec(line);
    if (hunk) this.#contextLeft = Math.max(Number(hunk[1] ?? 1), Number(hunk[2] ?? 1));
    const started = hunk ? 'unified' : partStartedBy(line);
    if (started || (this.#part && !BODIES[this.#part].test(line))) this.#part = started;

    if (this.#part === 'commit' || this.#part === 'mail') return 'message';
    if (this.#part ? !started : line.startsWith('diff --git ')) this.sawChange = true;
    return this.#part || FILE_HEADER.test(line) ? 'diff' : 'other';
  }
}
