import { toBytes } from '../base/bytes.ts';
import { badOption } from '../base/errors.ts';
import { startOf } from '../base/text.ts';
import type { MatchedUnit } from '../reduce/contract.ts';
import { reduceStream } from '../reduce/evidence.ts';
import { foldMarker } from '../reduce/text/markers.ts';
import type { Reply, Rereadable, RestoreCall } from './contract.ts';
import { nothingFound } from './matches.ts';
import { PageLimit } from './page.ts';
import { pointerLabel } from './pointer.ts';
import type { QuerySelection } from './selection.ts';

const USUAL_CHARS = 8000;
/** The reducers hold the best units for about this many pages. */
const PAGES_HELD = 4;
/** Of a page, what a unit's text may take. The rest is for its pointer or line numbers. */
const TEXT_SHARE = 0.85;
const WIDEST_STEP = { from: 1_000_000 };

/** The units that match a query best, the best first. `from` counts the units that earlier pages gave. */
export async function* answer(
  source: Rereadable,
  { query, fields, from }: QuerySelection,
  statedChars: number | undefined,
  call: RestoreCall,
): Reply {
  const maxChars = statedChars ?? USUAL_CHARS;
  const limit = new PageLimit(maxChars, call, WIDEST_STEP);
  const largestBudget = PAGES_HELD * Math.max(maxChars, USUAL_CHARS);
  const reduction = await reduceStream(() => textOf(source), { query, fields, largestBudget });
  if (fields && reduction.family !== 'json') {
    throw badOption(`${call.spell('fields')} needs JSON or JSON Lines, and the original is neither`, 'fields');
  }
  const units = reduction.matches?.units(Math.floor(limit.room * TEXT_SHARE)).slice(from) ?? [];
  if (units.length === 0)
    return { notice: from > 0 ? 'no more matches' : await nothingFound(source, 'nothing matches the query') };

  let text = '';
  let shown = 0;
  for (const unit of units) {
    const block = blockOf(unit, units[shown - 1]);
    if (shown > 0 && text.length + block.length > limit.room) break;
    text += folded(block, limit.room);
    shown += 1;
  }
  yield toBytes(text);
  return shown < units.length ? limit.cut({ from: from + shown }, false) : {};
}

async function* textOf(source: Rereadable): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  for await (const chunk of source.chunks()) yield decoder.decode(chunk, { stream: true });
  yield decoder.decode();
}

/** `/items/3: {…}`, or lines as `12:text`. What names the unit before it too, such as a header row, is not repeated. */
function blockOf(unit: MatchedUnit, before: MatchedUnit | undefined): string {
  if ('pointer' in unit) return `${pointerLabel(unit.pointer)}${unit.text}\n`;
  const earlier = before && 'lines' in before ? before.lines : [];
  const firstOwn = unit.lines.findIndex(({ number }, at) => number !== earlier[at]?.number);
  const own = firstOwn < 0 ? [] : unit.lines.slice(firstOwn);
  const isApart = earlier.length > 0 && (own.length > 1 || (firstOwn === 0 && earlier.length > 1));
  return (isApart ? '--\n' : '') + own.map(({ number, text }) => `${number}:${text}\n`).join('');
}

/** The last resort for a unit that is over a whole page. */
function folded(block: string, room: number): string {
  if (block.length <= room) return block;
  const start = startOf(block, room - foldMarker(block.length).length - 1);
  return startOf(`${start}${foldMarker(block.length - 1 - start.length)}\n`, room);
}
