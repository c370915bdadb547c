import { canonicalize } from 'json-canonicalize';
import { toBytes } from '../base/bytes.ts';
import type { Clock } from '../base/clock.ts';
import { hashOf } from '../base/hash.ts';
import type { PackSettings } from '../options/pack.ts';
import { parseDocument } from './document.ts';
import { exceededLimits, extentOf } from './limits.ts';
import { outlineOf } from './outline.ts';
import type { Progress } from './report.ts';
import { review } from './review.ts';

/** What the code that calls for a packing has to offer. */
export interface Caller {
  readonly clock: Clock;
  /** A faster SHA-256 than the portable one. */
  readonly hash?: typeof hashOf;
  /** The size of the document as it was read. Otherwise its canonical form is measured. */
  readonly documentBytes?: number;
  /** The report is only a way to the text, so it may lack `inputHash`, which is a third of the work. */
  readonly isTextOnly?: boolean;
}

/** Over a limit, a document with more results and sections than this is refused unchecked, and so at once. */
const MOST_ITEMS_REVIEWED = 200_000;

/** All that can be said of a document whatever the budget. Exceeded limits come first among the findings. */
export function check(input: unknown, settings: PackSettings, caller: Caller): Progress {
  const { hash = hashOf, documentBytes, isTextOnly } = caller;
  const { budgetChars } = settings;
  const extent = extentOf(input);
  const tooMany = exceededLimits(extent, settings);
  if (tooMany.length > 0 && extent.items > MOST_ITEMS_REVIEWED) return { budgetChars, findings: tooMany };

  const document = parseDocument(input);
  const calls = outlineOf(document);
  const canonical = isTextOnly && documentBytes !== undefined ? undefined : toBytes(canonicalize(document));
  const findings = [...exceededLimits(extent, settings, documentBytes ?? canonical?.length), ...review(calls)];
  return { budgetChars, calls, inputHash: canonical && hash(canonical), findings };
}
