import { countUpTo } from '../../base/sorted.ts';
import { detach } from '../../base/text.ts';
import { meaningOfKey } from './keys.ts';
import type { JsonText } from './tree.ts';

/** A record of JSON Lines, and the lines that it takes. */
export interface LineRecord extends JsonText {
  readonly first: number;
  readonly last: number;
}

const RECENT = { lines: 400, chars: 1 << 22 } as const;
/** A failure's neighbours are gathered once this many lines have followed it. */
const LINES_AFTER = 40;
const MOST_WITH_RELATED = 150;
const MOST_RELATED = 16;
const FEW_LINES = 8;
const SWEEP_CHARS = 1 << 22;
/** What holding a line takes beside its text. */
const LINE_OVERHEAD = 100;
const SHORT_MEMBER = /("[\w.@-]{1,40}"): ?(?:"[^"\\]{1,200}"|\d{1,24}\b)/g;
const LINKED_CHARS = 4096;

/** The lines that may be shown, out of any number: those that the tables refer to, and those around failures. */
export class LineBuffer {
  /** For a failed line, those that share an id with it, the nearest first. All by `base`. */
  readonly related = new Map<number, readonly number[]>();
  isFull = false;
  readonly #held = new Map<number, LineRecord>();
  readonly #pinned = new Set<number>();
  readonly #referredOffsets: () => Iterable<number>;
  #chars = 0;
  #nextSweep = SWEEP_CHARS;
  #recent: LineRecord[] = [];
  #recentChars = 0;
  readonly #pendingFailures: LineRecord[] = [];

  constructor(referredOffsets: () => Iterable<number>) {
    this.#referredOffsets = referredOffsets;
  }

  /** `need` says why the tables refer to the line, if they do. */
  add(line: LineRecord, need: 'failure' | 'noted' | undefined, isPinned: boolean): void {
    this.#recent.push(line);
    this.#recentChars += line.text.length;
    if (isPinned) this.#pin(line);
    else if (need) this.#hold(line, need === 'failure');
    if (need === 'failure' && this.related.size + this.#pendingFailures.length < MOST_WITH_RELATED)
      this.#pendingFailures.push(line);
    while (this.#pendingFailures[0] && this.#pendingFailures[0].last + LINES_AFTER <= line.last) this.#findRelated();
    if (this.#recent.length > 2 * RECENT.lines || this.#recentChars > 2 * RECENT.chars) this.#forgetOlder();
    if (this.#chars > this.#nextSweep) this.#sweep();
  }

  /** All that are held, the last `tail` and `others`, in order. */
  finish(tail: number, others: readonly LineRecord[]): LineRecord[] {
    for (const line of others) this.#held.set(line.base, line);
    while (this.#pendingFailures.length > 0) this.#findRelated();
    for (const line of this.#recent.slice(Math.max(0, this.#recent.length - tail))) this.#held.set(line.base, line);
    return [...this.#held.values()].sort((a, b) => a.base - b.base);
  }

  #hold(line: LineRecord, isUrgent: boolean): void {
    if (this.#held.has(line.base)) return;
    if (this.isFull && (!isUrgent || this.#chars > 4 * SWEEP_CHARS)) return;
    this.#held.set(line.base, { ...line, text: detach(line.text) });
    this.#chars += line.text.length + LINE_OVERHEAD;
  }

  #pin(line: LineRecord): void {
    this.#pinned.add(line.base);
    this.#hold(line, true);
  }

  #forgetOlder(): void {
    this.#recentChars = 0;
    const older = this.#recent.findLastIndex(({ text }, at, recent) => {
      const isOlder = recent.length - at > RECENT.lines || this.#recentChars > RECENT.chars;
      if (!isOlder) this.#recentChars += text.length;
      return isOlder;
    });
    this.#recent = this.#recent.slice(older + 1);
  }

  /** Drops the lines that the tables no longer refer to, such as one whose number was the highest for a while. */
  #sweep(): void {
    const offsets = [...this.#referredOffsets()].sort((a, b) => a - b);
    for (const { base, text } of this.#held.values()) {
      const next = offsets[countUpTo(offsets, (offset) => offset < base)];
      if (this.#pinned.has(base) || (next !== undefined && next < base + text.length)) continue;
      this.#held.delete(base);
      this.#chars -= text.length + LINE_OVERHEAD;
    }
    this.isFull ||= this.#chars > 2 * SWEEP_CHARS;
    this.#nextSweep = this.#chars + SWEEP_CHARS;
  }

  #findRelated(): void {
    const failure = this.#pendingFailures.shift() as LineRecord;
    const others = this.#recent.filter(({ base }) => base !== failure.base);
    const distance = ({ first }: LineRecord): number => (first < failure.first ? 1 : -2) * (failure.first - first);
    const sharing = idsOf(failure.text)
      .map((id) => others.filter(({ text }) => holdsMember(text, id)))
      .filter((lines) => belongTogether(lines, others.length));
    // With no id to go by, what came just before the first failure is the likeliest cause.
    const before = this.related.size > 0 ? [] : others.filter(({ first }) => first < failure.first).slice(-2);
    const related = (sharing.sort((a, b) => a.length - b.length)[0] ?? before)
      .sort((a, b) => distance(a) - distance(b))
      .slice(0, MOST_RELATED);
    for (const line of related) this.#pin(line);
    const bases = related.map(({ base }) => base);
    this.related.set(failure.base, bases);
  }
}

/** The lines of one request or test are few, or close together. Those of one host or route are many and everywhere. */
function belongTogether(lines: readonly LineRecord[], outOf: number): boolean {
  const [first, last] = [lines[0], lines.at(-1)];
  if (!first || !last) return false;
  return lines.length <= FEW_LINES || (last.first - first.first < outOf / 2 && lines.length <= outOf / 4);
}

/** The members of a record, as written, that name something. */
function idsOf(text: string): string[] {
  const members = [...text.slice(0, LINKED_CHARS).matchAll(SHORT_MEMBER)];
  return members
    .filter(([, key]) => /^(?:id|name)$/.test(meaningOfKey(key as string)))
    .map(([member]) => member)
    .slice(0, 6);
}

function holdsMember(text: string, member: string): boolean {
  const at = text.indexOf(member);
  return at >= 0 && !/\d/.test(text[at + member.length] ?? '');
}
