// The outcome of a call: why it failed, what it made, how it stands and what to do next, as short pieces of its reply.
import { present } from '../../base/lists.ts';
import { endsOf as endsOfText } from '../../base/text.ts';
import { type Call, callOf } from '../classify/call.ts';
import { isProse } from '../classify/shape.ts';
import type { CallOutcome, Options, OutcomePiece } from '../contract.ts';
import { append, inputOfLines, type Line, type Lines, startOfInput } from '../input/lines.ts';
import { asDisplayed } from '../input/terminal.ts';
import { fold } from '../print/windows.ts';
import type { Scan } from '../read/json/layout.ts';
import { unescaped } from '../read/json/scan.ts';
import type { Listing } from '../read/listing/index.ts';
import { PART_STARTS } from '../read/listing/parts.ts';
import { type Log, type LogFailure, readLog } from '../read/log/index.ts';
import type { LogLine } from '../read/log/line.ts';
import { readLogLines } from '../read/log/lines.ts';
import { alarmIn } from '../signals/grade.ts';
import { isField } from '../signals/rows.ts';
import { FAILED_COUNT } from '../signals/vocabulary.ts';
import { candidatesAmong, ITEMS } from './fields.ts';
import { candidatesIn, ROUTINE_LINES } from './lines.ts';
import { addMembersOfLines, HTTP_LINE, type Member, membersOfJson, rootOf } from './members.ts';
import { type Candidate, WEIGHT } from './piece.ts';

/** Of all pieces together, and of one. */
const CHARS = { usual: 290, most: 560, piece: 240 };
/** Of a long output, so many lines at each end are read. In a log, lines that are said often do not count. */
const EDGE_LINES = { usual: 150, ofRead: 30 };
/** With nothing known of the call, a longer text is more likely a list or a log than a reply. */
const REPLY_CHARS = 8000;
/** How `timeout` says that it stopped its program. */
const TIMED_OUT = 124;
const ECHO_CHARS = 24;
const MOST_PINNED = 100;
const CARRIED = { depth: 3, key: /^(?:stdout|stderr|output|text)$/, json: /^\[?\{(?:\\n| )*\\"/ };

/** What there is to judge of one reply. */
interface Reply {
  readonly options: Options;
  readonly call: Call;
  readonly chars: number;
  readonly root: Member;
  /** Its lines that are no JSON, read as a log. */
  readonly log: Log | undefined;
}

const isRead = (call: Call): boolean => call === 'view' || call === 'fetch';
const nothingOf = (call: Call): CallOutcome => ({ verdict: undefined, pieces: [], isRead: isRead(call) });

/** `readInner` gives the outcome of a text that the document only carries. */
export function outcomeOfJson(scan: Scan, options: Options, readInner: (text: string) => CallOutcome): CallOutcome {
  const call = callOf(options);
  if (call === 'view' && options.pin.length === 0) return nothingOf(call);
  const lines: Line[] = [];
  // The text around a document, such as an HTTP status, keeps its place in it.
  for (const id of scan.layout === 'parts' ? scan.texts : []) {
    const start = scan.tape.start(id);
    append(lines, lines.length + 1, '', asDisplayed(scan.text.slice(start, scan.tape.end(id))));
    const line = lines.pop() as Line;
    lines.push({ ...line, start, end: start + line.whole.length });
  }
  const around = { options, start: startOfInput(''), lines, totalLines: lines.length, notes: [] };
  const root = membersOfJson(
    scan,
    options.pin.length > 0 ? 10 * ITEMS.ofBatch : ITEMS[call === 'action' ? 'ofBatch' : 'few'],
  );
  const log = lines.length > 0 ? logOf(around) : undefined;
  const outer = outcomeOf({ options, call, chars: scan.text.length, root, log });
  if (call !== 'action') return outer;
  const inner = carriedBy(root, 0).map(({ value, start, end }) => {
    const { verdict, pieces } = readInner(endsOfText(unescaped(`"${value}"`), 2 * REPLY_CHARS));
    return { verdict, pieces: pieces.map((piece) => ({ ...piece, start, end })) };
  });
  const isCarrier = ({ start }: OutcomePiece): boolean => inner.some(({ pieces }) => pieces[0]?.start === start);
  const pieces = [
    ...outer.pieces.filter((piece) => piece.isPinned || !isCarrier(piece)),
    ...inner.flatMap((one) => one.pieces),
  ];
  const verdict = outer.verdict ?? inner.find((one) => one.verdict)?.verdict;
  return { ...outer, verdict, pieces: pieces.sort((a, b) => Number(b.isSure) - Number(a.isSure)) };
}

/** The strings near the top that hold a whole reply: JSON that was encoded twice, or what a program printed. */
function carriedBy({ members, count }: Member, depth: number): Member[] {
  if (depth > CARRIED.depth || (count > ITEMS.few && members[0]?.key === '')) return [];
  // Any other `text` of one line is more often the caller's own message, sent back.
  const isTextBlock = members.some(({ key, value }) => key === 'type' && value === 'text');
  return members.flatMap((member) => {
    const { key, value, written } = member;
    const mark = key === 'text' && !(isTextBlock && value.length > CHARS.piece) ? '\\n' : ' ';
    const isOutput = depth === 0 ? value.includes(' ') : CARRIED.key.test(key) && value.includes(mark);
    const isCarried = written.endsWith('"') && (CARRIED.json.test(value) || isOutput);
    return isCarried ? [member] : carriedBy(member, depth + 1);
  });
}

export function outcomeOfListing(listing: Listing): CallOutcome {
  const { options, shape, lines: all } = listing;
  const isContent = isProse(shape) || ['hits', 'paths', 'tree', 'help'].includes(shape?.kind ?? '');
  // Such text was asked for, unless the caller says that the call did something.
  const call = isContent && callOf(options) === 'unknown' ? 'fetch' : callOf(options);
  const isAnswered = call !== 'view' && (call !== 'fetch' || !isContent || HTTP_LINE.test(all[0]?.text ?? ''));
  if (!isAnswered && options.pin.length === 0) return nothingOf(call);
  const shown = shape?.kind === 'html' ? all.filter(({ role }, at) => role !== 'boilerplate' || at === 0) : all;
  const each = EDGE_LINES[isRead(call) ? 'ofRead' : 'usual'];
  const ends = options.pin.length > 0 ? all : endsOf(shown, each);
  const lines = shape?.kind === 'document' && call === 'action' ? ends.flatMap(sentencesOf) : ends;
  return outcomeOf({ options, call, chars: all.at(-1)?.end ?? 0, root: rootOf(), log: logOf({ ...listing, lines }) });
}

export function outcomeOfLog(log: Log): CallOutcome {
  const { options, lines, failures } = log;
  const call = callOf(options);
  // Failed tests and a build's errors are the whole outcome, and have ways of their own to be shown.
  const isCheck = ({ testName, message }: LogFailure): boolean => testName.length > 0 || message.template.isPlaced;
  const hasFailedChecks =
    failures.some(isCheck) &&
    (call !== 'action' || lines.some((line) => isFailingTotal(line) && line.body.search(FAILED_COUNT) >= 0));
  // The exit code of a pipe or a list is that of its last program.
  const hidesStatus = /[|;\n]/.test(options.command?.trim() ?? '');
  const isFailedRun = hidesStatus && !isRead(call) && !log.run.isGreen && (hasFailedChecks || countsFailures(log));
  if ((call === 'view' || log.start.isRunnerLog || hasFailedChecks) && options.pin.length === 0)
    return { ...nothingOf(call), isRead: isRead(call) && failures.length === 0, isFailedRun };
  return { ...outcomeOf({ options, call, chars: lines.at(-1)?.end ?? 0, root: rootOf(), log }), isFailedRun };
}

const isFailingTotal = ({ template }: LogLine): boolean => template.kind === 'totals' && template.grade > 0;
const countsFailures = ({ lines }: Log): boolean => lines.slice(-5).some(isFailingTotal);

function endsOf<Item>(items: readonly Item[], each: number): readonly Item[] {
  return items.length <= 2 * each ? items : [...items.slice(0, each), ...items.slice(-each)];
}

/** An id in the middle of a long paragraph counts as much as one at its start. Data stays whole. */
function sentencesOf(line: Line): Line[] {
  if (line.whole.length <= CHARS.piece || /[{<]/.test(line.text) || isField(line.text)) return [line];
  let next = line.end - line.whole.length;
  return line.text.split(PART_STARTS.sentences, EDGE_LINES.usual).map((sentence) => {
    const [start, text] = [next, sentence.trimEnd()];
    next += sentence.length;
    return { ...line, start, end: start + text.length, stamp: '', whole: text, text };
  });
}

function logOf({ thinned: _, ...input }: Lines): Log {
  const lines = input.lines.map((line, index) => ({ ...line, index, template: undefined }));
  return readLog(readLogLines(inputOfLines({ ...input, lines })));
}

function outcomeOf(reply: Reply): CallOutcome {
  const { call, chars, log, root, options } = reply;
  const ofLines = log ? candidatesIn(log, talkIn(log, reply)) : [];
  const ofFields = [...candidatesAmong(root, options.pin, call === 'action')];
  const candidates = [...ofFields, ...ofLines];
  const verdict = verdictOf(
    isRead(call) ? [...ofFields, ...ofLines.filter(({ text }) => HTTP_LINE.test(text))] : candidates,
    reply,
  );

  const isInDoubt = call === 'unknown' && chars > REPLY_CHARS;
  const least =
    isRead(call) && !verdict ? Infinity : isInDoubt ? WEIGHT.sure : WEIGHT[call === 'job' ? 'ofJob' : 'least'];
  const pinned = candidates.filter(({ isPinned }) => isPinned).slice(0, MOST_PINNED);
  const others = candidates.filter(({ isPinned, weight }) => !isPinned && weight >= least);
  const pieces = [...pinned.map((one) => ({ ...one, isSure: true })), ...bestOf(others, verdict)];
  return { verdict, pieces, isRead: isRead(call) && !verdict };
}

/** The lines that a program says in words. What it prints as data is added to the reply's members. */
function talkIn({ lines, run }: Log, { call, root, options }: Reply): readonly LogLine[] {
  if (options.pin.length > 0) return addMembersOfLines(root, lines);
  const isRare = ({ template }: LogLine, at: number): boolean =>
    template.group.count < ROUTINE_LINES || template.grade > 0 || at >= lines.length - 2;
  const read = lines.length <= 2 * EDGE_LINES.usual ? lines : endsOf(lines.filter(isRare), EDGE_LINES.usual);
  // What tests print is no reply.
  const isOfTests = call === 'job' || (run.isGreen && lines.some(({ template }) => template.kind === 'totals'));
  return isOfTests && !read.some(({ text }) => HTTP_LINE.test(text)) ? read : addMembersOfLines(root, read);
}

/** A call that was cut off may have taken effect, whatever error it ends in. */
function verdictOf(candidates: readonly Candidate[], { call, options, log }: Reply): CallOutcome['verdict'] {
  if (options.exitCode === TIMED_OUT && /(?:^|[\s;&(])timeout\s/.test(options.command ?? '')) return 'unknown';
  // A job's exit code knows best. What a read finds pending or failed is only data, unless the read itself was refused.
  if (call === 'job' || call === 'view') return undefined;
  const isRefusal = ({ kind, text }: Candidate): boolean => kind === 'failure' || /\b[45]\d\d\b/.test(text);
  // A reply may repeat the caller's own words, as git does a commit's message.
  const isEcho = ({ text }: Candidate): boolean => {
    const end = text.slice(-ECHO_CHARS, -2);
    return text.length > ECHO_CHARS && end.includes(' ') && options.command?.includes(end) === true;
  };
  const telling = candidates.filter((one) => one.verdict && !isEcho(one) && (call !== 'fetch' || isRefusal(one)));
  const weightOf = ({ weight, verdict }: Candidate): number => weight + (verdict === 'unknown' ? 0.02 : 0);
  const verdict = telling.sort((a, b) => weightOf(b) - weightOf(a))[0]?.verdict;
  // A run that came to count its failures was not cut off, whatever one of them says.
  return verdict && log && countsFailures(log) ? 'failed' : verdict;
}

/** The weightiest that fit. Each further piece of a kind counts for less, and so does a long one. */
function bestOf(candidates: readonly Candidate[], verdict: CallOutcome['verdict']): OutcomePiece[] {
  const counts = new Map<string, number>();
  const worthOf = ({ weight, text }: Candidate): number => weight / (1 + text.length / CHARS.most);
  const ranked = candidates
    .map((one) => inViewOf(verdict, one))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, 100)
    .map((one) => {
      const nth = counts.get(one.kind) ?? 0;
      counts.set(one.kind, nth + 1);
      const text = fold(one.text, present(one.kind === 'failure' && Math.max(alarmIn(one.text), 0)), CHARS.piece);
      return { ...one, text, weight: one.weight / (1 + nth / 14) };
    })
    .sort((a, b) => worthOf(b) - worthOf(a));
  const pieces: OutcomePiece[] = [];
  let chars = 0;
  for (const one of ranked) {
    const isSure = one.weight >= WEIGHT.sure;
    const isKnown = pieces.some(({ start, end, text }) => (one.start < end && start < one.end) || text === one.text);
    if (isKnown || chars + one.text.length > (isSure ? CHARS.most : CHARS.usual)) continue;
    chars += one.text.length + 1;
    pieces.push({ ...one, isSure });
  }
  return pieces;
}

/** A refused call's message is its reason, and the links of one that is not settled are the way to ask about it. */
function inViewOf(verdict: CallOutcome['verdict'], one: Candidate): Candidate {
  if (verdict === 'failed' && one.isMessage) return { ...one, kind: 'failure', weight: 1.4 * one.weight };
  // What a failed command printed on its way gives place to why it stopped.
  if (verdict === 'failed' && one.kind === 'identifier' && !one.isField) return { ...one, weight: 0.9 * one.weight };
  return verdict === 'unknown' && one.text.includes('://') ? { ...one, weight: 1.4 * one.weight } : one;
}
