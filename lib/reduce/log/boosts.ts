import { GRADE } from '../signals/grade.ts';
import { LIBRARY_CODE, POINTED_SOURCE } from '../signals/vocabulary.ts';
import { follows, type Line } from '../text/line.ts';
import { WEIGHTS } from '../weights.ts';
import { isStrong } from './blocks.ts';
import { isOwnPlace, isValue } from './core.ts';
import type { Failure } from './failure.ts';
import { isExitStatus } from './phases.ts';
import type { LogPlan } from './plan.ts';

/** A line, and the share of a kept failure's worth that it gets. In this way a failure's context competes for room with further failures. */
export type Boost = readonly [line: Line, share: number, reason?: string];

const { boost: BOOST } = WEIGHTS;
const LEAST_SHARE = 0.03;
const ID_REACH = 40;

export function boostsOf(failure: Failure, plan: LogPlan): Boost[] {
  if (failure.grade < GRADE.placed) return [];
  const { block, message } = failure;
  const [first = message, last = message] = [block.lines[0], block.lines.at(-1)];
  // A bare exit status explains nothing; the cause is in the lines that lead up to it, in whatever words.
  const isClosing = message === plan.run.verdict?.line || isExitStatus(message);
  const [before, perLineBefore] = isClosing
    ? [BOOST.beforeVerdict, BOOST.perLineBeforeVerdict]
    : [BOOST.before, BOOST.perLineAway];
  // A lesser failure gets less context still, or the errors of set-up would each bring their surroundings.
  const credit = Math.min(1, failure.worth / plan.topWorth + BOOST.leastCredit);
  const boosts = [
    ...bodyBoosts(failure),
    ...frameBoosts(failure),
    ...neighbourBoosts(first, -1, before, perLineBefore, plan),
    ...neighbourBoosts(last, 1, BOOST.after, BOOST.perLineAway, plan),
    ...sharedIdBoosts(message, plan.survey.lines),
    ...summaryBoosts(failure, plan),
  ];
  return boosts.map(([line, share, reason]) => [line, credit * share, reason]);
}

/** Where no failure explains a run, a rare line may be one in words that we do not know. */
export function rareLineBoosts(line: Line, plan: LogPlan): Boost[] {
  if (plan.isExplained || plan.scores.get(line)?.reason !== 'rare') return [];
  return ([-1, 1] as const).flatMap((step) => neighbourBoosts(line, step, BOOST.besideRare, BOOST.besideRare, plan));
}

/** Further messages and values first; then the rest, fading with distance from the message. */
function bodyBoosts({ block, message }: Failure): Boost[] {
  const own = block.lines.filter(
    ({ template, parent }) =>
      template.kind !== 'blank' && template.kind !== 'frame' && parent?.template.kind !== 'frame',
  );
  const introducers = new Set(
    block.lines.map(({ template, parent }) => (template.kind === 'frame' ? parent : undefined)),
  );
  const messageAt = own.indexOf(message);
  let [values, pointed] = [0, 0];
  return own.flatMap((line, at): Boost[] => {
    const { kind } = line.template;
    const fade = BOOST.perBodyLine ** Math.abs(at - messageAt);
    if (kind === 'source')
      return [
        [
          line,
          POINTED_SOURCE.test(line.text) ? BOOST.pointedSource * BOOST.perFrame ** pointed++ : BOOST.source * fade,
        ],
      ];
    if (at < messageAt && isStrong(message) && (message.template.kind === 'detail' || !isValue(line)))
      return [[line, BOOST.before * BOOST.perLineAway ** (messageAt - at)]];
    if (isValue(line) || kind === 'detail') return [[line, BOOST.value * BOOST.perBodyLine ** values++]];
    if (isStrong(line)) return [[line, kind === 'opener' || /:\s*$/.test(line.text) ? BOOST.source : BOOST.message]];
    // A function's name over its frame comes with that frame.
    return LIBRARY_CODE.test(line.text) || introducers.has(line) ? [] : [[line, BOOST.body * fade]];
  });
}

/** In each trace the project's own frames, fading from the innermost. Library frames get nothing. */
function frameBoosts({ block }: Failure): Boost[] {
  const isInnermostLast = block.lines.some(({ template }) => template.kind === 'opener');
  const shares = new Map<Line, number>();
  const seen = new Set<number>();
  let start: number = BOOST.ownFrame;
  let share = start;
  let place = '';
  for (const line of isInnermostLast ? block.lines.toReversed() : block.lines) {
    if (line.template.kind === 'frame') {
      if (!isOwnPlace(line) || seen.has(line.hash)) continue;
      seen.add(line.hash);
      // Not every library is known, so the first frame in each further package or folder is wanted afresh.
      const entered = packageOf(line);
      if (entered !== place) share = Math.max(share, start * BOOST.perFrame);
      place = entered;
      shares.set(line, share);
      share *= BOOST.perFrame;
    } else if (isStrong(line) || line.text.trimEnd().endsWith(':')) {
      // Another thread's trace matters less than a cause's.
      if (!isStrong(line) && shares.size > 0) start *= BOOST.perFrame;
      share = start;
      seen.clear();
    }
  }
  // The code that a frame quotes. That of the innermost frame is where it went wrong, in a library too.
  const quoted = block.lines.flatMap((line): Boost[] => {
    const frame = line.parent;
    if (frame?.template.kind !== 'frame' || line.template.kind === 'frame' || line.template.kind === 'blank') return [];
    const isInnermost =
      frame === block.lines.findLast((own) => own.template.kind === 'frame' && own.index < (block.message?.index ?? 0));
    const isPlace = shares.has(frame) || shares.size === 0;
    const frameShare = isInnermost
      ? isPlace
        ? BOOST.ownFrame
        : BOOST.source * BOOST.routine
      : (shares.get(frame) ?? 0) * BOOST.perFrame;
    return [
      [
        line,
        line.template.kind === 'source' && !POINTED_SOURCE.test(line.text)
          ? Math.min(frameShare, BOOST.source)
          : frameShare,
      ],
    ];
  });
  return [...shares, ...quoted];
}

const packageOf = ({ text }: Line): string => /\bat (\w+\.\w+)\./.exec(text)?.[1] ?? '';

/** The lines next to a block in one direction, up to a passed test or a step's edge. Another block counts as one line. */
function neighbourBoosts(from: Line, step: 1 | -1, first: number, perLine: number, plan: LogPlan): Boost[] {
  const { survey, run, owners } = plan;
  const boosts: Boost[] = [];
  for (let [line, share] = [from, first]; share > LEAST_SHARE; ) {
    const next = survey.lines[line.index + step];
    if (!next || !(step === 1 ? follows(next, line) : follows(line, next))) break;
    const owner = owners[next.index];
    const isSameBlock = owner !== undefined && owner === owners[line.index];
    line = next;
    const { kind, role } = line.template;
    // What ran last before a job was stopped matters even if it passed.
    const isLastBeforeVerdict = from === run.verdict?.line && from.index - line.index === 1;
    if (
      (kind === 'pass' && !isLastBeforeVerdict) ||
      role === 'step' ||
      role === 'clean-up' ||
      (role === 'verdict' && step === 1)
    )
      break;
    if (kind === 'blank' || role || isSameBlock) continue;
    // The end of some other report would be read as part of whatever is shown above it.
    if (
      !owner &&
      step === -1 &&
      from.index - line.index > 2 &&
      (kind === 'frame' || kind === 'source' || kind === 'value')
    )
      break;
    const target = owner?.message ?? line;
    const isRoutine = run.isRoutine(target) || LIBRARY_CODE.test(target.text);
    // The line just before a stray message is the command, request or test that caused it, however ordinary.
    const isCause = step === -1 && line.index === from.index - 1 && !owner && isStray(owners[from.index]);
    if (isCause) boosts.push([line, share, 'cause']);
    // The first of similar failures speaks for them, wherever the others stand.
    else if (!owner?.repeatOf && !owner?.similarTo) boosts.push([target, isRoutine ? share * BOOST.routine : share]);
    share *= isRoutine || owner ? perLine * perLine : perLine;
  }
  return boosts;
}

/** The runner's last mention of the top failure names it as it can be run again. */
function summaryBoosts(failure: Failure, { failures }: LogPlan): Boost[] {
  if (failure !== failures.find(({ counts }) => counts)) return [];
  const mentions = failures.filter(({ mentionOf }) => mentionOf === failure).map(({ message }) => message);
  return mentions
    .sort((a, b) => b.number - a.number)
    .slice(0, 1)
    .map((line): Boost => [line, BOOST.summary, 'summary']);
}

/** It has no heading, is no diagnostic in a list, and is not one more of its sort. */
function isStray(failure: Failure | undefined): boolean {
  if (!failure) return true;
  const { headings, block, similarTo } = failure;
  return headings.length === 0 && !similarTo && block.lead.template.kind !== 'title' && !block.lead.template.isPlaced;
}

/** Nearby lines that carry a request, job or order id of the message, which few others do. */
function sharedIdBoosts(message: Line, lines: readonly Line[]): Boost[] {
  const tokens = message.text.slice(0, 400).match(/[\w-]{5,64}/g) ?? [];
  const ids = tokens.filter((token) => /\d.*\d.*\d/.test(token) && !/^\d{4}-\d\d-\d\d/.test(token));
  if (ids.length === 0) return [];
  const near = lines.slice(Math.max(0, message.index - ID_REACH), message.index + ID_REACH);
  return ids.slice(0, 4).flatMap((id) => {
    const sharing = near.filter((line) => line !== message && line.text.includes(id));
    return sharing.length <= 3 ? sharing.map((line): Boost => [line, BOOST.sharedId]) : [];
  });
}
