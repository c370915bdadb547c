/** Every weight of the line selector. A worth is near 1 for a clear failure; a factor scales another worth. */
export const WEIGHTS = {
  /** How surely a line reports a failure. */
  grade: { label: 1, report: 0.85, trouble: 0.55, wrapped: 0.35, placed: 0.4, quietTrouble: 0.32, warning: 0.3 },

  /** A piece ranks by worth / (base + characters) ** exponent: a long line is dearer, but not in proportion. */
  cost: { base: 30, exponent: 0.35 },

  /** Under this worth a line is not kept, however much room is left. */
  floor: { explained: 0.05, unexplained: 0.02, green: 0.2 },

  /** Factors for where in a CI job a line stands. */
  phase: {
    cleanUp: 0.015,
    afterExitStatus: 0.1,
    earlierStep: 0.35,
    laterStep: 0.35,
    farFromVerdict: 0.55,
    nearLines: 150,
  },

  /** Factors for a whole failure. */
  block: {
    later: 0.6,
    untitled: 0.7,
    loggedBesideNamed: 0.4,
    troubleBesideNamed: 0.28,
    ofPassingTest: 0.3,
    inGreenRun: 0.75,
    echo: 0.75,
    echoOfShown: 0.7,
    exitStatus: 0.6,
    routineTrouble: 0.4,
    warningBesideFailures: 0.5,
  },

  /** How fast worth falls with what is already shown. */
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

  /** The share of a kept failure's worth that it lends to the lines around it. */
  loan: {
    message: 0.6,
    value: 0.58,
    pointedSource: 0.45,
    ownFrame: 0.45,
    perFrame: 0.6,
    body: 0.4,
    source: 0.2,
    perBodyLine: 0.93,
    after: 0.3,
    before: 0.35,
    perLineAway: 0.75,
    beforeVerdict: 0.75,
    perLineBeforeVerdict: 0.9,
    routine: 0.4,
    sharedId: 0.5,
    summary: 0.4,
    hole: 0.1,
    besideRare: 0.5,
    leastCredit: 0.1,
  },

  /** What a line outside any failure is worth for itself. */
  own: {
    failingTotals: 0.95,
    finalTotals: 0.7,
    totals: 0.2,
    job: 0.6,
    failingStep: 0.6,
    failingScript: 0.2,
    first: 0.3,
    last: 0.55,
    perEdgeLine: 0.7,
    rarity: 0.12,
    /** When no failure was recognised, a rare line is the likeliest account of one. */
    rarityUnexplained: 0.3,
    commonLine: 0.25,
  },

  listing: {
    failure: 1,
    edge: 0.8,
    perEdgeLine: 0.8,
    heading: 0.6,
    odd: 0.45,
    outlier: 0.55,
    rarest: 0.12,
    trouble: 0.2,
    shareForStart: 0.3,
    underHeading: 0.25,
    rareValue: 1.5,
    usualValue: 0.5,
    facet: 0.75,
    floor: 0.08,
  },
} as const;
