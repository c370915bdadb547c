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
/** How `git range-diff` pairs two commits. The difference between their patches follows, indented. */
const COMMIT_PAIR = /^ *(?:\d+|-): +(?:[\da-f]{7,64}|-{7,64}) [=!<>] +(?:\d+|-): +(?:[\da-f]{7,64}|-{7,64}) /m;
const GIT_START = anyOf([
  /^diff --(?:git|cc|combined) /, // diff --git a/x b/x
  /^(?:commit|From) [\da-f]{7,64}\b/, // commit 5d41c0a
]);
const ENVELOPE = '*** Begin Patch';
const PATCH_STRING = anyOf([
  /^@@ -\d+(?:,\d+)? \+\d/, // @@ -1,2 +1,3 @@
  /^(?:diff --git |Index: |\*\*\* Begin Patch)/, // diff --git a/x b/x
  /^--- [^\\]+(?:\\t[^\\]*)?(?:\\r)?\\n\+\+\+ /, // --- a/x\n+++ b/x
  /^From [\da-f]{40} /, // From 5d41c0a97be3f2a85d41c0a97be3f2a85d41c0a9 Mon
]);

/** The lines that may follow the start of each kind of part. */
const BODIES = {
  unified: /^[-+\\]/,
  context: /^(?:[-+! ] |\*{15}|--- \d|\\ |[-+! ]?$)/,
  normal: /^(?:[<>](?: |$)|---$|\\ )/,
  binary: /^(?:(?:literal|delta) \d+|[A-Za-z][!-~]{5,65}|)$/,
  envelope: /^(?:[-+ ]|@@|\*\*\* (?!End Patch)|$)/,
  range: /^(?: {4}|$)/,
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

/** For each line, whether it belongs to a diff or a commit as git prints them. A failed assertion's diff does not. */
export function linesOfGitDiffs(lines: readonly string[]): boolean[] {
  let reader: DiffReader | undefined;
  return lines.map((written) => {
    const line = reader || written.startsWith('\x1b') ? withoutColour(written) : written;
    if (GIT_START.test(line)) reader ??= new DiffReader();
    if (reader?.classify(line) === 'other') reader = undefined;
    return reader !== undefined;
  });
}

/** Whether the inside of a JSON string, as written, is a patch. */
export function isPatchString(written: string): boolean {
  return PATCH_STRING.test(written.slice(0, NORMAL_START_CHARS));
}

/**
 * Whether patches make up over half of a JSON text, as in an API's list of changed files. A hunk that a review comment
 * quotes, under a key such as `diff_hunk`, only says where the comment is, and does not count.
 */
export function isMostlyJsonPatches(sample: string): boolean {
  if (!/^\s*[[{]/.test(sample) || !(sample.includes('@@ -') || sample.includes(ENVELOPE))) return false;
  let chars = 0;
  let previous = '';
  for (let start = sample.indexOf('"'); start >= 0; ) {
    const end = stringEnd(sample, start);
    const written = sample.slice(start + 1, end);
    if (isPatchString(written) && !/hunk$/i.test(previous.slice(-4))) chars += written.length;
    previous = written;
    start = sample.indexOf('"', end + 1);
  }
  return 2 * chars > sample.length;
}

/** The closing quote, or the end of a sample that stops inside the string. */
function stringEnd(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text[at] !== '"') at += text[at] === '\\' ? 2 : 1;
  return at;
}

/** A quick check, so that an ordinary log need not be read line by line. */
function mayHoldDiff(sample: string): boolean {
  const written = sample.slice(0, NORMAL_START_CHARS);
  const start = written.includes('\x1b') ? written.split('\n').map(withoutColour).join('\n') : written;
  return (
    sample.includes('@@ -') ||
    start.includes('diff --git ') ||
    start.includes(ENVELOPE) ||
    start.includes(' ****') ||
    COMMIT_PAIR.test(start) ||
    NORMAL_HUNK.test(start)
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
  if (COMMIT_PAIR.test(line)) return 'range';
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
