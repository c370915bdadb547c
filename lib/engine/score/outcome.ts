// The outcome of the call comes before all else that we choose.
import type { Scorer } from '../select/spend.ts';
import type { Tree, Unit } from '../tree.ts';

/** The pieces come with their headings if those take no more than this share of the room. */
const HEADED_SHARE = 0.7;

/** `but` leaves the reason for a failure to a later tier, which knows better. */
export function outcome<U extends Unit>(which: 'sure' | 'all', but?: 'failure'): Scorer<U, Tree<U>> {
  return function* ({ options: { maxLineChars = Infinity } }, selection) {
    const all = selection.outcome.filter(({ piece }) => piece.kind !== but || piece.isField);
    const isHeaded = selection.costOf(all.map(({ unit }) => unit)) <= HEADED_SHARE * selection.left;
    for (const { piece, unit, bare } of all) {
      if (which === 'sure' && !piece.isSure) continue;
      const reason = piece.kind === 'failure' ? 'failure' : 'outcome';
      yield isHeaded ? { units: [unit], reason } : { units: bare, reason, isBare: true };
      // A link or an id is of use only whole.
      const width = Math.min(maxLineChars, piece.kind === 'failure' ? piece.text.length : piece.end - piece.start);
      if (selection.has(unit)) yield { units: [unit], width };
    }
  };
}
