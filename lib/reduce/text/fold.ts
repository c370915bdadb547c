import { splitsCharacter } from '../../base/text.ts';
import { alarmIn } from '../signals/grade.ts';
import { anyOf } from '../signals/patterns.ts';
import { PLACE } from '../signals/vocabulary.ts';
import type { Line, Overflow } from './line.ts';
import { failuresIn } from './long-line.ts';
import { foldMarker } from './markers.ts';

const REASON = anyOf([
  /\b[Cc]aused by\b/, // Max retries exceeded (Caused by NewConnectionError)
  /\bE(?:CONN|NO|ADDR|ACCES|PERM|PIPE|TIMEDOUT)[A-Z]*\b/, // connect ECONNREFUSED
  /\b(?:err|msg|message|reason|stderr)["']?[:=] ?["'][^"']/, // FAILED! => {"changed": false, "msg": "No space"}
]);
const LONG_NAME = /[\w.:/-]{40}/;
/** So much is shown before the part that matters. */
const LEAD_CHARS = 24;
/** With less room than this, a line keeps one part of itself and not two. */
const LEAST_SPLIT_CHARS = 40;
const MARKER_CHARS = foldMarker(10).length;
/** What each of several failures in one line needs at least, and can use at most. */
const FAILURE_CHARS = { least: 100, most: 400 };
/** The share of a budget that the lines with several failures may take together. */
const CROWDED_SHARE = 0.7;

/** The line within about `width`: its start, then the part that matters or else its end, and markers for the rest. */
export function fold(line: Line, width: number): string {
  const { text, overflow, pinnedAt } = line;
  if (!overflow && text.length <= width) return text;
  const whole = overflow ?? {
    chars: text.length,
    parts: [{ at: 0, text }],
    focus: pinnedAt < 0 ? focusOf(line) : pinnedAt,
  };
  const folded = show(whole, rangesOfFailures(line, whole.chars, width) ?? rangesToShow(whole, width));
  return overflow || folded.length < text.length ? folded : text;
}

/** Where the part that matters starts: past the folders of a place, or at the reason that a record gives. */
function focusOf({ text, template }: Line): number {
  const place = template.kind === 'frame' || template.isPlaced ? text.search(PLACE) : -1;
  if (place >= 0) return Math.max(0, text.lastIndexOf('/', place));
  // A label at the start is shown anyway, so a cause or a message further on matters more.
  const reason = text.search(REASON);
  if (reason >= 0) return reason;
  return Math.max(alarmIn(text), template.grade > 0 ? sentenceAfterLongName(text) : -1);
}

/** Build tools say what they were doing, with its coordinates, and only then what went wrong. */
function sentenceAfterLongName(text: string): number {
  const name = text.search(LONG_NAME);
  const sentence = name < 0 ? -1 : text.slice(name).search(/(?<=: )[A-Za-z]{1,30} [A-Za-z]{1,30} /);
  return sentence < 0 ? -1 : name + sentence;
}

function rangesToShow({ chars, focus }: Overflow, width: number): [number, number][] {
  const marker = foldMarker(chars).length;
  const room = Math.max(width - marker, 1);
  if (room < LEAST_SPLIT_CHARS) {
    const from = Math.max(focus, 0);
    return [[from, from + Math.max(room - (focus > 0 ? marker : 0), Math.ceil(width / 2))]];
  }
  if (focus < room / 2) {
    // The end of a line that nearly fits is likely the end of its sentence.
    const end = chars < 3 * room ? Math.floor(room / 6) : 0;
    return [
      [0, room - end],
      [chars - end, chars],
    ];
  }
  const start = Math.floor(room / 4);
  if (focus >= chars - (room - start)) {
    // All that matters fits, and the start gets the rest.
    const end = Math.min(room - start, Math.max(chars - focus + LEAD_CHARS, start));
    return [
      [0, room - end],
      [chars - end, chars],
    ];
  }
  const around = Math.max(room - marker - start, 1);
  const from = focus - Math.min(LEAD_CHARS, Math.floor(around / 4));
  return [
    [0, start],
    [from, from + around],
  ];
}

/** A huge line may stand for many, and so may one with carriage returns. */
const mayHoldSeveral = (line: Line): boolean => line.overflow !== undefined || line.text.includes('\r');

function failurePlaces(line: Line): number[] {
  const { text, overflow, pinnedAt } = line;
  if (pinnedAt >= 0 || overflow?.isMatch || !mayHoldSeveral(line)) return [];
  const seen = new Set<string>();
  return (overflow?.parts ?? [{ at: 0, text }]).flatMap((part) =>
    failuresIn(part.text, seen).map((at) => part.at + at),
  );
}

/** The widths of the lines that hold several failures, which need more room than one line usually gets. */
export function crowdedWidths(lines: readonly Line[], budget: number): Map<Line, number> {
  const counts = lines
    .filter(mayHoldSeveral)
    .map((line) => [line, failurePlaces(line).length] as const)
    .filter(([, count]) => count > 1);
  const share = Math.floor((CROWDED_SHARE * budget) / counts.length);
  return new Map(counts.map(([line, count]) => [line, Math.min(share, (count + 1) * FAILURE_CHARS.most)]));
}

/** The start, the end and as many failures as fit. Nothing unless that is at least two. */
function rangesOfFailures(line: Line, chars: number, width: number): [number, number][] | undefined {
  const marker = foldMarker(chars).length;
  // The start and the end together count as one more.
  const fitting = Math.floor((width - marker) / (FAILURE_CHARS.least + marker)) - 1;
  const places = fitting < 2 ? [] : failurePlaces(line).slice(0, fitting);
  if (places.length < 2) return undefined;
  const each = Math.floor((width - marker) / (places.length + 1)) - marker;
  const edge = Math.floor(each / 2);
  const lead = line.text.includes('\r') ? 0 : Math.floor(each / 5);
  return [[0, edge], ...places.map((at): [number, number] => [at - lead, at - lead + each]), [chars - edge, chars]];
}

/** The ranges, as far as their text is held. */
function show({ chars, parts }: Overflow, ranges: readonly [number, number][]): string {
  let [shown, reached] = ['', 0];
  for (const [wantedFrom, wantedTo] of ranges) {
    for (const part of parts) {
      let from = Math.max(wantedFrom, reached, part.at) - part.at;
      let to = Math.min(wantedTo - part.at, part.text.length);
      if (splitsCharacter(part.text, from)) from += 1;
      if (splitsCharacter(part.text, to)) to -= 1;
      if (to <= from) continue;
      // No marker is longer than what it hides.
      if (part.at <= reached && part.at + from - reached <= MARKER_CHARS) from = reached - part.at;
      if (chars === part.at + part.text.length && part.text.length - to <= MARKER_CHARS) to = part.text.length;
      if (part.at + from > reached) shown += foldMarker(part.at + from - reached);
      shown += part.text.slice(from, to);
      reached = part.at + to;
    }
  }
  return reached < chars ? shown + foldMarker(chars - reached) : shown;
}

/** A fold that hides less costs the reader more than it saves. */
const LEAST_HIDDEN_CHARS = 36;

/** The first `lead` characters, and about `width` more around `focus`. */
export function foldAround({ text }: Line, lead: number, focus: number, width: number): string {
  const whole = (at: number): number => (splitsCharacter(text, at) ? at - 1 : at);
  const hide = (from: number, to: number): string =>
    to - from >= LEAST_HIDDEN_CHARS ? foldMarker(to - from) : text.slice(from, to);
  if (text.length <= lead + width) return text;
  const leadEnd = whole(lead);
  const isNearStart = focus - lead < 0.7 * width;
  const from = isNearStart ? leadEnd : whole(Math.min(focus - Math.floor(width / 3), text.length - width));
  const to = whole(from + width);
  return text.slice(0, leadEnd) + hide(leadEnd, from) + text.slice(from, to) + hide(to, text.length);
}
