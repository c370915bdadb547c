import { detach } from '../../base/text.ts';
import { roleOf } from './keys.ts';
import { countUpTo, type Source } from './tree.ts';

/** A record of JSON Lines, and the lines that it takes. */
export interface Line extends Source {
  readonly first: number;
  readonly last: number;
}

const RECENT = { lines: 400, chars: 1 << 22 } as const;
/** A failure's neighbours are gathered once this many lines have followed it. */
const LINES_AFTER = 40;
const MOST_EXPLAINED = 150;
const MOST_RELATED = 16;
const FEW_LINES = 8;
const SWEEP_CHARS = 1 << 22;
/** What holding a line takes beside its text. */
const LINE_OVERHEAD = 100;
const SHORT_MEMBER = /("[\w.@-]{1,40}"): ?(?:"[^"\\]{1,200}"|\d{1,24}\b)/g;
const LINKED_CHARS = 4096;

/** The lines that may be shown, out of any number: those that the tables refer to, and those around failures. */
export class HeldLines {
  /** For a failed line, those that share an id with it, the nearest first. All by `base`. */
  readonly related = new Map<number, number[]>();
  isFull = false;
  readonly #held = new Map<number, Line>();
  readonly #pinned = new Set<number>();
  readonly #referredSpots: () => Iterable<number>;
  #chars = 0;
  #nextSweep = SWEEP_CHARS;
  #recent: Line[] = [];
  #recentChars = 0;
  readonly #unexplained: Line[] = [];

  constructor(referredSpots: () => Iterable<number>) {
    this.#referredSpots = referredSpots;
  }

  /** `need` says why the tables refer to the line, if they do. */
  add(line: Line, need: 'failure' | 'noted' | undefined, isPinned: boolean): void {
    this.#recent.push(line);
    this.#recentChars += line.text.length;
    if (isPinned) this.#pin(line);
    else if (need) this.#hold(line, need === 'failure');
    if (need === 'failure' && this.related.size + this.#unexplained.length < MOST_EXPLAINED)
      this.#unexplained.push(line);
    while (this.#unexplained[0] && this.#unexplained[0].last + LINES_AFTER <= line.last) this.#explainNext();
    if (this.#recent.length > 2 * RECENT.lines || this.#recentChars > 2 * RECENT.chars) this.#forgetOlder();
    if (this.#chars > this.#nextSweep) this.#sweep();
  }

  /** All that are held and the last `tail`, in order. */
  finish(tail: number): Line[] {
    while (this.#unexplained.length > 0) this.#explainNext();
    for (const line of this.#recent.slice(Math.max(0, this.#recent.length - tail))) this.#held.set(line.base, line);
    return [...this.#held.values()].sort((a, b) => a.base - b.base);
  }

  #hold(line: Line, isUrgent: boolean): void {
    if (this.#held.has(line.base)) return;
    if (this.isFull && (!isUrgent || this.#chars > 4 * SWEEP_CHARS)) return;
    this.#held.set(line.base, { ...line, text: detach(line.text) });
    this.#chars += line.text.length + LINE_OVERHEAD;
  }

  #pin(line: Line): void {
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

  /** Lets go of lines that were once an extreme and no longer are. */
  #sweep(): void {
    const spots = [...this.#referredSpots()].sort((a, b) => a - b);
    for (const { base, text } of this.#held.values()) {
      const next = spots[countUpTo(spots, (spot) => spot < base)];
      if (this.#pinned.has(base) || (next !== undefined && next < base + text.length)) continue;
      this.#held.delete(base);
      this.#chars -= text.length + LINE_OVERHEAD;
    }
    this.isFull ||= this.#chars > 2 * SWEEP_CHARS;
    this.#nextSweep = this.#chars + SWEEP_CHARS;
  }

  #explainNext(): void {
    const failure = this.#unexplained.shift() as Line;
    const others = this.#recent.filter(({ base }) => base !== failure.base);
    const distance = ({ first }: Line): number => (first < failure.first ? 1 : -2) * (failure.first - first);
    const sharing = idsOf(failure.text)
      .map((id) => others.filter(({ text }) => holdsMember(text, id)))
      .filter((lines) => isOneStory(lines, others.length));
    // With no id to go by, what came just before the first failure is the likeliest cause.
    const before = this.related.size > 0 ? [] : others.filter(({ first }) => first < failure.first).slice(-2);
    const related = (sharing.sort((a, b) => a.length - b.length)[0] ?? before)
      .sort((a, b) => distance(a) - distance(b))
      .slice(0, MOST_RELATED);
    for (const line of related) this.#pin(line);
    this.related.set(
      failure.base,
      related.map(({ base }) => base),
    );
  }
}

/** The lines of one request or test are few, or close together. Those of one host or route are many and everywhere. */
function isOneStory(lines: readonly Line[], outOf: number): boolean {
  const [first, last] = [lines[0], lines.at(-1)];
  if (!first || !last) return false;
  return lines.length <= FEW_LINES || (last.first - first.first < outOf / 2 && lines.length <= outOf / 4);
}

/** The members of a record, as written, that name something. */
function idsOf(text: string): string[] {
  const members = [...text.slice(0, LINKED_CHARS).matchAll(SHORT_MEMBER)];
  return members
    .filter(([, key]) => /^(?:id|name)$/.test(roleOf(key as string)))
    .map(([member]) => member)
    .slice(0, 6);
}

function holdsMember(text: string, member: string): boolean {
  const at = text.indexOf(member);
  return at >= 0 && !/\d/.test(text[at + member.length] ?? '');
}
