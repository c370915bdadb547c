import type { ReduceOptions, Reducer } from './contract.ts';
import { isLog } from './family.ts';
import { Facets } from './listing/facets.ts';
import { ListingSelector } from './listing/selector.ts';
import { shapeOf } from './listing/shape.ts';
import { LogSelector } from './log/selector.ts';
import { RUNNERS } from './signals/rules/runners.ts';
import { Candidates } from './text/candidates.ts';
import { LineReduction } from './text/fit.ts';
import { markNamedReports } from './text/named-reports.ts';
import { createRarity } from './text/rarity.ts';
import { Scanner } from './text/scanner.ts';
import { findStamp } from './text/stamps.ts';
import type { Survey } from './text/survey.ts';
import { Templates } from './text/templates.ts';
import { asDisplayed } from './text/terminal.ts';

const JUDGED_CHARS = 65_536;
const JUDGED_LINES = 200;

/** The reducer for logs and listings. Which of the two it was is known only at the end. */
export function createLineReducer(sample: string, options: ReduceOptions): Reducer {
  const start = sample.slice(0, JUDGED_CHARS);
  const firstLines = start.split('\n', JUDGED_LINES);
  const stamp = findStamp(firstLines);
  const rules = RUNNERS.filter(({ detect }) => detect.test(start));
  const isRunnerLog = stamp?.isRunners === true || rules.length > 0;
  const isCiLog = isRunnerLog || stamp !== undefined;
  const shape = isRunnerLog ? undefined : shapeOf(firstLines.map(asDisplayed));

  const templates = new Templates(rules);
  const facets = new Facets(shape);
  const candidates = new Candidates(options);
  const scanner = new Scanner(options, templates, stamp, (line) => candidates.add(line, facets.add(line)));

  return {
    push: (text) => scanner.push(text),
    finish() {
      scanner.finish();
      const totalLines = scanner.lines;
      let rarity: Survey['rarityOf'] | undefined;
      const rarityOf: Survey['rarityOf'] = (line) => {
        rarity ??= createRarity(templates.all(), totalLines);
        return rarity(line);
      };
      const lines = candidates.finish();
      const survey = { lines, totalLines, options, isRunnerLog, isCiLog, rarityOf };
      const family = isLog(survey, shape, (line) => facets.isRow(line)) ? 'log' : 'listing';
      if (family === 'log') markNamedReports(lines);
      const missedFailures = family === 'log' && candidates.failuresMissed > 0;
      const tablesFilled = [
        missedFailures && 'failure table limit reached',
        templates.isFull && 'pattern table limit reached',
      ];
      const losses = {
        dropped: scanner.dropped,
        redraws: scanner.redraws,
        pinned: candidates.pinned,
        missedFailures,
        tablesFilled: tablesFilled.filter((table) => table !== false),
      };
      return new LineReduction(family, survey, losses, () =>
        family === 'log' ? new LogSelector(survey) : new ListingSelector(survey, shape, facets),
      );
    },
  };
}
