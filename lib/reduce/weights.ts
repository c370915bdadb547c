/** Every weight of the line selector. A worth is near 1 for a clear failure; a factor scales another worth. */
export const WEIGHTS = {
  /** A piece ranks by worth / (base + characters) ** exponent: a long line is dearer, but not in proportion. */
  cost: { base: 30, exponent: 0.35 },

  /** Under this worth a log's line is not kept, however much room is left. */
  floor: { explained: 0.05, unexplained: 0.02, green: 0.2 },

  /** Factors for where in a CI job a line stands. */
  phase: {
    earlierStep: 0.35,
    laterStep: 0.35,
    cleanUp: 0.015,
    afterExitStatus: 0.1, // where no rule knows the runner
    farFromVerdict: 0.55,
    nearLines: 150, // this far before the verdict, a line is halfway to `farFromVerdict`
  },

  /** Factors for a whole failure. */
  block: {
    later: 0.6, // not the first with such a message
    exitStatus: 0.6,
    warningBesideFailures: 0.5,
    strayBesideNamed: 0.7,
    loggedBesideNamed: 0.4,
    ofPassingTest: 0.3,
    troubleBesideNamed: 0.28,
  },

  /** How worth falls with what is shown: `per…` divides by 1 + weight × count, and `least…` is a factor's floor. */
  novelty: {
    perSimilar: 0.7,
    perSimilarWarning: 5,
    perMention: 0.5,
    perHarmless: 2,
    perSameLead: 0.06,
    sameText: 0.05,
    leastNewWords: 0.4,
    leastForFailure: 0.25,
    leastForFewFailures: 0.55,
  },

  /** The share of a kept failure's worth that it lends to other lines, and how that fades `per…` line. */
  boost: {
    message: 0.6,
    value: 0.58,
    pointedSource: 0.45,
    source: 0.2,
    ownFrame: 0.45,
    perFrame: 0.6,
    body: 0.4,
    perBodyLine: 0.93,
    before: 0.35,
    after: 0.3,
    perLineAway: 0.75,
    beforeVerdict: 0.75,
    perLineBeforeVerdict: 0.9,
    routine: 0.4, // a factor, for a neighbour of a common pattern
    sharedId: 0.5,
    summary: 0.4,
    besideRare: 0.5,
    hole: 0.1, // a short line between two kept ones
    leastCredit: 0.1,
  },

  /** What a log's line outside any failure is worth for itself. */
  own: {
    failingTotals: 0.95,
    finalTotals: 0.7,
    totals: 0.2,
    job: 0.6,
    failingStep: 0.35,
    failingScript: 0.2,
    first: 0.3,
    last: 0.55,
    perEdgeLine: 0.7,
    rarity: 0.12,
    rarityUnexplained: 0.3, // no failure was recognised
    commonLine: 0.25,
  },
} as const;
