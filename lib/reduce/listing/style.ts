// How a listing's lines are printed. The agent asked for them, so they are folded only as far as the budget demands.
import { USUAL } from '../contract.ts';
import type { Style } from '../text/excerpt.ts';
import { fold, foldAround } from '../text/fold.ts';
import type { Survey } from '../text/survey.ts';
import type { Template } from '../text/templates.ts';
import type { Entry } from './entry.ts';
import type { GapContents } from './gaps.ts';
import type { Listing } from './reader.ts';

/** Room for the header and a marker beside one long line. */
const FRAME_CHARS = 120;
/** Of a match's text after its place: where the matches do not all fit, and where not even one for each file does. */
const MATCH_CHARS = { usual: 200, least: 50 };
/** What a file's first match costs besides its text: its place, and the gap after it. */
const FILE_CHARS = 50;

/** Tells a line that is much of the listing, and so is shown once with its count. Records repeat lines by nature. */
export function floodTestOf(
  { entries, records }: Listing,
  { isCiLog, totalLines }: Survey,
): (template: Template) => boolean {
  if (records > 0 || isCiLog || entries.some(({ part }) => part)) return () => false;
  return ({ kind, isIdentical, count }) => kind !== 'blank' && isIdentical && count >= Math.max(10, totalLines / 4);
}

export function styleOf(listing: Listing, survey: Survey, gaps: GapContents, budget: number): Style {
  const { maxLineChars, command = '' } = survey.options;
  const { shape, entries } = listing;
  const floods = floodTestOf(listing, survey);
  const most = Math.max(0.8 * budget - FRAME_CHARS, budget / 3);
  const width = Math.floor(Math.min(maxLineChars ?? widthFor(listing, budget), most));
  const searched = command.match(/\w{4,}/g) ?? [];
  return {
    showsStamps: true,
    // A part is short already, and a fold in it would stand beside the marker of the next.
    widthOf: ({ part }) => (part && maxLineChars === undefined ? Math.max(width, Math.floor(most / 2)) : width),
    countsOf: ({ template }) => (floods(template) ? 'identical' : undefined),
    describeGap: (above, below) => gaps.describe(above, below),
    fold(line, chars) {
      if (shape?.kind !== 'hits' || line.overflow || maxLineChars !== undefined) return fold(line, chars);
      const place = placeCharsOf(entries[line.index] as Entry);
      const found = searched.map((word) => line.text.indexOf(word, place)).filter((at) => at >= 0);
      return foldAround(line, place, line.pinnedAt >= 0 ? line.pinnedAt : (found[0] ?? place), chars);
    },
  };
}

function widthFor({ shape, entries }: Listing, budget: number): number {
  if (shape?.kind !== 'hits') {
    const least = Math.max(USUAL.lineChars, shape?.kind === 'document' || shape?.kind === 'table' ? budget / 8 : 0);
    return Math.max(
      least,
      widestWithin(
        entries.map(({ text, overflow }) => overflow?.chars ?? text.length),
        0.85 * budget,
      ),
    );
  }
  const textChars = (entry: Entry): number => entry.text.length - placeCharsOf(entry);
  const firsts = entries
    .filter(({ role }) => role === 'match')
    .filter(({ path }, at, all) => path !== all[at - 1]?.path);
  const room = 0.85 * budget - firsts.length * FILE_CHARS;
  const forEachFile = Math.min(MATCH_CHARS.usual, widestWithin(firsts.map(textChars), room));
  return Math.max(widestWithin(entries.map(textChars), room), forEachFile, MATCH_CHARS.least);
}

/** The greatest width at which lines of these lengths fit the room, if the longer ones are cut to it. */
function widestWithin(lengths: readonly number[], room: number): number {
  let left = room;
  for (const [at, length] of Uint32Array.from(lengths).sort().entries()) {
    const share = left / (lengths.length - at);
    if (length > share) return share;
    left -= length + 1;
  }
  return Infinity;
}

/** The length of the file and line number that lead a line of a search. */
function placeCharsOf({ text, path, role }: Entry): number {
  if (role !== 'match' && role !== 'context') return 0;
  const file = text.startsWith(path) ? path.length : 0;
  return file + (/^[:-]?(?:\d+[:-])?/.exec(text.slice(file, file + 12))?.[0].length ?? 0);
}
