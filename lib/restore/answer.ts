import { toBytes } from '../base/bytes.ts';
import { decode } from '../base/decode.ts';
import { badOption } from '../base/errors.ts';
import { startOf } from '../base/text.ts';
import type { MatchedUnit } from '../engine/contract.ts';
import { SAMPLE_CHARS } from '../engine/contract.ts';
import { pointerLabel } from '../engine/print/markers.ts';
import { fold } from '../engine/print/windows.ts';
import { THINNED } from '../engine/read/lines.ts';
import { holderFor, reduce, withDefaults } from '../engine/reduce.ts';
import type { Reply, Rereadable, RestoreCall } from './contract.ts';
import { nothingFound } from './matches.ts';
import { PageLimit } from './paging.ts';
import { readBytes } from './segments.ts';
import type { QuerySelection } from './selection.ts';

const USUAL_CHARS = 8000;
/** A query gives about this many pages. */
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
  const options = withDefaults({ query, fields, largestBudget });
  const holder = holderFor(decode(await readBytes(source, SAMPLE_CHARS)), options);
  const decoder = new TextDecoder();
  for await (const chunk of source.chunks()) holder.push(decoder.decode(chunk, { stream: true }));
  holder.push(decoder.decode());
  const reduction = reduce(holder.finish(), source.size, options);
  if (fields && reduction.family !== 'json') {
    throw badOption(`${call.spell('fields')} needs JSON or JSON Lines, and the original is neither`, 'fields');
  }
  const { matches, limits } = reduction;
  const unread = limits.includes(THINNED) ? `[trc: ${THINNED}; ${call.spell('find')} does]\n` : '';
  if (!matches || matches.count <= from) {
    return { notice: from > 0 ? 'no more matches' : await nothingFound(source, 'nothing matches the query') };
  }
  let [text, next] = [from === 0 && unread.length < limit.room / 4 ? unread : '', from];
  let before: MatchedUnit | undefined;
  for (; next < matches.count; next += 1) {
    const unit = matches.unit(next, Math.floor(limit.room * TEXT_SHARE));
    const block = blockOf(unit, before);
    if (before && text.length + block.length > limit.room) break;
    // The last resort for a unit that is over a whole page.
    const room = limit.room - text.length;
    text += block.length <= room ? block : startOf(`${fold(block.slice(0, -1), [], room - 1, { tail: 0 })}\n`, room);
    before = unit;
  }
  yield toBytes(text);
  return next < matches.count ? limit.cut({ from: next }, false) : {};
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
