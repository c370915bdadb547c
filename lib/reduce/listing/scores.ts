import { GRADE } from '../signals/grade.ts';
import type { Line } from '../text/line.ts';
import { edgesOf, raise, type Score, type Survey } from '../text/survey.ts';
import { WEIGHTS } from '../weights.ts';
import { outliersOf } from './outliers.ts';
import type { Shape } from './shape.ts';

type Scores = Map<Line, Score>;

const { listing: WORTH } = WEIGHTS;
const isTitle = ({ text, template }: Line): boolean =>
  template.kind === 'banner' ||
  (text.endsWith(':') ? template.indent === 0 && text.length <= 80 : /^#{1,6} \S/.test(text));
/** A trait that more of the lines have than this is the listing's nature, and marks no line out. */
const MAX_SHARE = 0.1;
const RAREST = 8;

/** What the lines of a listing are worth for themselves, besides the groups that they would cover. */
export function scoresOf(
  survey: Survey,
  shape: Shape | undefined,
  hasRows: boolean,
  isRow: (line: Line) => boolean,
): Scores {
  const scores: Scores = new Map();
  const lines = survey.lines.filter(({ template }) => template.kind !== 'blank');
  const isHit = (line: Line): boolean => shape?.kind === 'hits' && isRow(line);
  scoreEdges(scores, survey);
  // In prose and in the source text of a hit, failure words are ordinary.
  if (shape?.kind !== 'prose')
    scoreAlarms(
      scores,
      lines.filter((line) => !isHit(line)),
      shape?.kind === 'table',
    );
  scoreHeadings(scores, lines, survey);
  if (shape?.kind !== 'hits' && shape?.kind !== 'prose')
    for (const line of outliersOf(lines)) raise(scores, line, WORTH.outlier, 'outlier');
  scoreOdd(
    scores,
    lines.filter((line) => hasRows && !isRow(line)),
    survey,
  );
  scoreOdd(
    scores,
    lines.filter((line) => !isHit(line) && line.template.group.count <= Math.max(2, survey.totalLines / 100)),
    survey,
  );
  const ofRareTemplate = lines.filter((line) => !isHit(line) && line.template.count === 1);
  if (ofRareTemplate.length <= RAREST) for (const line of ofRareTemplate) raise(scores, line, WORTH.odd, 'unique');
  return scores;
}

function scoreEdges(scores: Scores, survey: Survey): void {
  const { head, tail } = edgesOf(survey);
  for (const [at, line] of head.entries()) raise(scores, line, WORTH.edge * WORTH.perEdgeLine ** at, 'head');
  for (const [at, line] of tail.entries()) raise(scores, line, WORTH.edge * WORTH.perEdgeLine ** (3 * at + 1), 'tail');
}

function scoreAlarms(scores: Scores, lines: readonly Line[], isTable: boolean): void {
  const areFew = lines.filter(({ template }) => template.grade > GRADE.placed).length <= RAREST;
  for (const line of lines) {
    const { kind, grade } = line.template;
    if (kind === 'totals') raise(scores, line, WORTH.failure * GRADE.trouble, 'totals');
    else if (grade > 0 && grade !== GRADE.placed) {
      const isSure = grade >= GRADE.report || ((isTable || areFew) && grade > GRADE.placed);
      raise(scores, line, isSure ? WORTH.failure * grade : WORTH.trouble, grade > GRADE.placed ? 'failure' : 'warning');
    }
  }
}

/** Each heading, and the first line under it. A line that heads others only by indentation counts if few do. */
function scoreHeadings(scores: Scores, lines: readonly Line[], { totalLines }: Survey): void {
  const titled = lines.filter(isTitle);
  const parents = lines.filter((line, at) => lines[at + 1]?.parent === line && !line.parent);
  const headings = new Set(parents.length <= MAX_SHARE * totalLines ? [...titled, ...parents] : titled);
  lines.forEach((line, at) => {
    if (!headings.has(line)) return;
    const depth = /^#*/.exec(line.text)?.[0].length ?? 0;
    raise(scores, line, WORTH.heading * WORTH.perEdgeLine ** Math.max(depth - 1, 0), 'heading');
    const first = lines[at + 1];
    if (first && first.number - line.number <= 2) raise(scores, first, WORTH.underHeading, 'group');
  });
}

/** Lines that are unlike the others. Where many are, only those with the rarest words, and for less. */
function scoreOdd(scores: Scores, odd: readonly Line[], { totalLines, rarityOf }: Survey): void {
  const areFew = odd.length <= Math.max(MAX_SHARE * totalLines, 5);
  const rarest = areFew
    ? odd
    : odd
        .map((line) => ({ line, rarity: rarityOf(line) }))
        .sort((a, b) => b.rarity - a.rarity)
        .slice(0, RAREST)
        .map(({ line }) => line);
  for (const line of rarest) raise(scores, line, (areFew ? WORTH.odd : WORTH.rarest) * (1 + rarityOf(line)), 'rare');
}
