import stripAnsi from 'strip-ansi';
import { anyOf } from '../signals/patterns.ts';

const UNIFIED_HUNK = /^@{2,9} (?:-\d+(?:,(\d+))? ){1,8}\+\d+(?:,(\d+))? @@/;
const CONTEXT_HUNK = /^\*\*\* \d+(?:,\d+)? \*{4}$/;
const NORMAL_HUNK = /^\d+(?:,\d+)?[acd]\d+(?:,\d+)?\r?$/m;
const FILE_HEADER = anyOf([
  /^(?:diff |index [\da-f]|Index: |={67}$)/, // diff --git a/x b/x
  /^(?:---|\+\+\+|\*\*\*) \S/, // +++ b/x
  /^(?:old|new|new file|deleted file) mode /, // new file mode 100644
  /^(?:(?:dis)?similarity index|(?:rename|copy) (?:from|to)) /, // rename from x
  /^(?:Binary files|Only in) /, // Only in a: x
]);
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
type DiffPart = keyof typeof BODIES;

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
    chars[reader.classify(line)] += line.length + 1;
    start = end;
  }
  return reader.sawChange && chars.diff > chars.other;
}

/** A quick check, so that an ordinary log need not be read line by line. */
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

function partStartedBy(line: string): DiffPart | undefined {
  if (CONTEXT_HUNK.test(line)) return 'context';
  if (line === 'GIT binary patch') return 'binary';
  if (line === ENVELOPE) return 'envelope';
  if (NORMAL_HUNK.test(line)) return 'normal';
  if (COMMIT.test(line)) return 'commit';
  return MAIL.test(line) ? 'mail' : undefined;
}

class DiffReader {
  sawChange = false;
  #part: DiffPart | undefined;
  /** Indented lines belong to a unified hunk only as far as its header says: a log has them too. */
  #contextLeft = 0;

  classify(line: string): 'diff' | 'message' | 'other' {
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
