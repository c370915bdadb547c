// From a held input to a reduction: finds its family, reads its tree, and gives it that family's plan and printer.
import { present } from '../base/lists.ts';
import { memoized, once } from '../base/memo.ts';
import { compressOptions } from '../options/compress.ts';
import { settle } from '../options/option.ts';
import { isLog, outlookOf } from './classify/family.ts';
import { LimitReached, type Options, type Reduction, USUAL } from './contract.ts';
import { reductionOf } from './fit.ts';
import { type Held, Holder, inputOf, LONGEST_DOCUMENT } from './input/hold.ts';
import { type Line, type Lines, textOf } from './input/lines.ts';
import { outcomeOfJson, outcomeOfListing, outcomeOfLog } from './outcome/index.ts';
import { JSON_PLAN, LISTING_PLAN, LOG_PLAN } from './plans.ts';
import { headlineOfLines, headlineOfValues } from './print/headline.ts';
import { JsonPage } from './print/json.ts';
import { LinePage } from './print/lines.ts';
import { prefixesOf } from './print/prefixes.ts';
import { folderOf } from './print/strings.ts';
import { foldEntry, foldLogLine, hidesStamps, styleOfListing, styleOfLog } from './print/styles.ts';
import { readJson } from './read/json/index.ts';
import { firstWidthOf } from './read/json/interest.ts';
import { isMuchText, mayBeDocument, type Scan, scanJson, scanLines } from './read/json/layout.ts';
import type { Node } from './read/json/node.ts';
import { unescaped } from './read/json/scan.ts';
import { type Listing, readListing } from './read/listing/index.ts';
import { type Log, readLog } from './read/log/index.ts';
import { readLogLines } from './read/log/lines.ts';
import { headlineOfJson } from './score/json.ts';
import { headlinesOfListing } from './score/listing.ts';
import { headlinesOfLog } from './score/log/failures.ts';
import { failureIdsOf } from './score/log/ranking.ts';
import { reportCharsOf } from './score/log/tables.ts';

/** A log is shown whole if that takes no more than this share of the input. Otherwise its noise had better go. */
const WHOLE_LOG_SHARE = 0.8;
/** Where lines have the shape of a listing, so much of each end is enough to tell a log. */
const JUDGED_CHARS = 2 ** 17;

/** `sample` is the start of the input. */
export function holderFor(sample: string, options: Options): Holder {
  return new Holder(sample, options, () => mayBeJson(options) && mayBeDocument(sample));
}

const mayBeJson = ({ family }: Options): boolean => family !== 'log' && family !== 'listing';

/** The options of `compress` at their defaults, but for those that are stated. */
export function withDefaults(stated: Partial<Options> & Pick<Options, 'largestBudget'>): Options {
  // JSON that is nested too deeply still has lines.
  return {
    ...settle(compressOptions, {}),
    keep: [],
    drop: [],
    checkTime: () => {},
    readsDeepJsonAsLines: true,
    ...stated,
  };
}

/** `chars` is the length of the input. */
export function reduce(held: Held, chars: number, options: Options): Reduction {
  const thinned = typeof held === 'string' ? undefined : held;
  const isTooLong =
    thinned !== undefined && mayBeJson(options) && chars > LONGEST_DOCUMENT && mayBeDocument(thinned.start.text);
  const scan =
    mayBeJson(options) && !isTooLong ? jsonIn(thinned ? textOf(thinned.lines) : (held as string), options) : undefined;
  if (scan && (!thinned || scan.layout === 'lines')) return reduceJson(scan, options, thinned);

  const lines = isTooLong && {
    ...thinned,
    notes: [`JSON over ${LONGEST_DOCUMENT} chars read as text`, ...thinned.notes],
  };
  return reduceLines(lines || held, chars, options);
}

/** What `compress` would find in a text, if none were protected. */
export function reduceText(text: string, stated: Parameters<typeof withDefaults>[0]): Reduction {
  return reduce(text, text.length, withDefaults(stated));
}

function jsonIn(text: string, { family, maxDepth, checkTime, readsDeepJsonAsLines }: Options): Scan | undefined {
  const found = scanJson(text, checkTime);
  // Asked to read anything else as JSON, we carry each line of text in a record.
  const scan =
    family === 'json' ? (found ?? scanLines(text, checkTime)) : found && !isMuchText(found) ? found : undefined;
  if (!scan || scan.tape.depth <= maxDepth) return scan;
  // Brackets in a log may look like deep JSON, and then it is still a log.
  if (readsDeepJsonAsLines || (scan.layout === 'parts' && family !== 'json')) return undefined;
  throw new LimitReached('maxDepth');
}

export function reduceLines(held: Held, chars: number, options: Options): Reduction {
  const input = inputOf(held, options);
  const { family, shape } = outlookOf(input.start, options);
  if (family === 'listing') return reduceListing(readListing(input, shape));
  const ends = shape && typeof held === 'string' && held.length > 2 * JUDGED_CHARS && endsOf(held);
  const judged = readLogLines(ends ? inputOf(ends, options) : input);
  if (family !== 'log' && !isLog(judged, shape)) return reduceListing(readListing(input, shape));
  return reduceLog(readLog(ends ? readLogLines(input) : judged), chars);
}

const endsOf = (text: string): string =>
  text.slice(0, text.lastIndexOf('\n', JUDGED_CHARS) + 1) +
  text.slice(text.lastIndexOf('\n', text.length - JUDGED_CHARS) + 1);

function reduceLog(log: Log, chars: number): Reduction {
  const hides = hidesStamps(log);
  return reductionOf({
    family: 'log',
    tree: log,
    plan: LOG_PLAN,
    outcome: once(() => outcomeOfLog(log)),
    bare: (line) => log.needs(line, 0),
    notes: present(hides && 'times removed'),
    emptyPage: (budget, focus) => new LinePage(log, styleOfLog(log, budget, focus)),
    fullPage: (budget) => (log.failures.length > log.options.errorLines ? undefined : fullPageOf(log, budget, hides)),
    mostWholeChars: WHOLE_LOG_SHARE * chars,
    headline: (room, most, focus) =>
      headlineOfLines(headlinesOfLog(log).slice(0, most), room, (line, width) => foldLogLine(line, width, focus)),
    reportChars: () => reportCharsOf(log),
    failureIds: () => failureIdsOf(log),
  });
}

function reduceListing(listing: Listing): Reduction {
  return reductionOf({
    family: 'listing',
    tree: listing,
    plan: LISTING_PLAN,
    outcome: once(() => outcomeOfListing(listing)),
    emptyPage: (budget, focus) => new LinePage(listing, styleOfListing(listing, budget, focus)),
    fullPage: (budget) => fullPageOf(listing, budget, false),
    headline: (room, most, focus) =>
      headlineOfLines(headlinesOfListing(listing).slice(0, most), room, (line, width) => foldEntry(line, width, focus)),
  });
}

function fullPageOf<L extends Line>(input: Lines<L>, budget: number, hides: boolean): LinePage<L> | undefined {
  const { lines, totalLines, options } = input;
  let left = budget;
  // A quick check, as if each line's longest prefix were free.
  const mayFit = lines.every(({ whole }) => {
    left -= whole.length + 1 - (prefixesOf(whole).at(-1)?.length ?? 0);
    return left >= 0 && whole.length <= (options.maxLineChars ?? Infinity);
  });
  if (!mayFit || new Set(lines.map(({ number }) => number)).size < totalLines) return undefined;
  const page = new LinePage(input, { hidesStamps: hides, textOf: ({ whole }) => whole });
  page.add(lines, () => 'whole');
  return page;
}

function reduceJson(scan: Scan, options: Options, thinned: Lines | undefined): Reduction {
  const outcome = once(() =>
    outcomeOfJson(scan, options, (text) =>
      reduce(text, text.length, {
        ...options,
        family: undefined,
        fields: undefined,
        query: undefined,
        readsDeepJsonAsLines: true,
      }).outcome(),
    ),
  );
  const unhidden = options.fields ? outcome().pieces.filter(({ isSure, verdict }) => isSure || verdict) : [];
  const json = readJson(scan, options, thinned, unhidden);
  const { root } = json;
  // A tool's `stdout` inside JSON is a log like any other, so its lines are chosen as a log's are.
  const readString = memoized(({ written, size }: Node) => {
    const inner = {
      ...options,
      command: undefined,
      family: undefined,
      fields: undefined,
      drop: [],
      pin: [],
      tool: 'read',
    };
    return reduceLines(unescaped(written), size, inner);
  });
  return reductionOf({
    family: 'json',
    tree: json,
    plan: JSON_PLAN,
    outcome,
    bare: ({ path }) => path,
    emptyPage: (budget, focus) =>
      new JsonPage(json, folderOf(focus, readString), (node) => firstWidthOf(node, budget, options)),
    fullPage(budget, focus) {
      const nodes = root.kind !== 'lines' && root.isWithin(budget) ? root.whole : [];
      if (nodes.length < json.values) return undefined;
      const page = new JsonPage(json, folderOf(focus, readString), () => Infinity);
      page.add(nodes, () => 'whole');
      return page;
    },
    headline: (room, _, focus) =>
      headlineOfValues(
        headlineOfJson(json),
        room,
        Math.min(options.maxLineChars ?? USUAL.lineChars, room / 2),
        folderOf(focus, readString),
      ),
  });
}
