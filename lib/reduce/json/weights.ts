/** How surely a value reports a failure. */
export const GRADE = { failure: 1, tally: 0.7, trouble: 0.5, none: 0 } as const;

/** The scores by which values of JSON compete. They are kept from the highest score down to `floor`. */
export const SCORES = {
  floor: 0.03,

  /**
   * A match in `brief`, its `interest`, and the `whole` of it. All `fall` with its rank.
   * For a question about trouble: the relevance of a failure that does not match, and the share that a match keeps
   * if an earlier one failed for the same reason, or if it has not failed.
   */
  query: {
    brief: 8,
    interest: 4.8,
    whole: 2.2,
    fall: 0.05,
    failedElsewhere: 0.6,
    sameReason: 0.8,
    notFailed: { selective: 0.9, broad: 0.25 },
  },

  /** The first value of each highlight. */
  highlight: {
    keep: 10,
    paging: 1.05,
    pagingWithQuery: 9,
    failure: 1,
    rareStatus: 0.8,
    tally: 0.7,
    rareMessage: 0.62,
    rareValue: 0.58,
    trouble: 0.55,
    outlier: 0.56,
    rareKey: 0.5,
    strayTrouble: 0.4,
    rareShape: 0.36,
    commonStatus: 0.2,
    commonTrouble: 0.15,
  },
  /** In a list of failures: each kind, plus a bonus if it is rare; an error's text; a status that most of them share. */
  report: { kind: 0.9, rarity: 0.09, wording: 0.85, shared: 0.5 },
  /** The second example of a highlight gets this share of the first's score. Later ones fall by the `…Fall` rates. */
  repeat: { failure: 0.7, other: 0.55, failureFall: 0.04, floodFall: 0.12, otherFall: 0.45, later: 0.998 },
  /** How fast a field's scores fall as its values are shown, so that every field gets a turn. */
  fieldFall: { failure: 0.02, other: 0.15 },
  /** How fast the scores of minor oddities fall as records are shown for one. */
  oddityFall: 0.15,

  /** A container's interest is the score that its members take a share of. */
  interest: { root: 0.68, ownValue: 0.85, ownRecord: 0.6, outerRecord: 0.22, perLevel: 0.85 },
  /** The share of its container's interest that a member gets. */
  member: { known: 0.9, plain: 0.75, long: 0.6, constant: 0.4, filler: 0.11 },
  /**
   * The same for a list's items. Side by side: the summary of the first, which is often the `newest`, that record as a
   * whole `sample`, and every other `summary`. In depth: the `leading` ones and the `last`, or each of a `few`.
   */
  item: { newest: 1, sample: 0.64, summary: 0.6, leading: [0.62, 0.16, 0.08], last: 0.1, few: 0.7 },
  /** The share of a summary's score that is its record's interest. */
  summaryInterest: 0.5,
  /** Each doubling of a folded string gets this share of the score: more if it tells of a failure or people wrote it. */
  growth: { telling: 0.7, prose: 0.8, plain: 0.35 },

  /** JSON Lines: plain text, the outer lines, and those around a failure. Each further one gets `fade` of the one before. */
  line: { text: 0.6, head: 0.3, tail: 0.5, fade: 0.45, related: 0.85, routineRelated: 0.35, relatedFade: 0.92 },
} as const;
