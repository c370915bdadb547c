import { parsedOrNothing } from '../../base/json.ts';
import { markupParser } from '../input/markup.ts';
import type { ReportedFailure } from './failure.ts';
import { failuresInGoEvents, isGoEvents } from './go.ts';
import { isGeneric } from './message.ts';
import { failuresInSarif, isSarif } from './sarif.ts';
import { failuresInTap } from './tap.ts';
import { failuresInTree } from './tree.ts';

/** A script runner prints a few lines of its own before a report, and some after it. */
const MOST_OUTER_LINES = 20;
const LEAST_LINE_SHARE = 1 / 4;

/**
 * The failures of a test or lint report in JSON, JSON Lines, XML or TAP: its errors or, if it has none, its warnings.
 * Nothing if the text is no such report, as far as we can tell.
 */
export function reportedFailures(text: string): ReportedFailure[] | undefined {
  const all = failuresIn(text);
  if (!all) return undefined;
  const errors = all.filter(({ isError }) => isError);
  // A test that says nothing, such as the parent of a failed subtest, is a poor one to show first.
  const isMute = ({ message }: ReportedFailure): number => Number(isGeneric(message));
  return (errors.length > 0 ? errors : all).sort((a, b) => isMute(a) - isMute(b));
}

function failuresIn(text: string): ReportedFailure[] | undefined {
  const lines = text.split(/\r?\n/);
  // XML comes first, since it may hold the TAP that a test printed.
  const inXml = failuresInTree(xmlIn(lines));
  if (inXml.length > 0) return inXml;
  const ifAny = (failures: ReportedFailure[]): ReportedFailure[] | undefined =>
    failures.length > 0 ? failures : undefined;
  if (lines.some((line) => /^(?:TAP version \d+|1\.\.\d+)\s*(?:#|$)/.test(line))) return ifAny(failuresInTap(lines));
  const json = jsonIn(lines) ?? longJsonLineIn(lines, text.length);
  if (isSarif(json)) return failuresInSarif(json);
  return ifAny(isGoEvents(json) ? failuresInGoEvents(json) : failuresInTree(json));
}

function jsonIn(lines: readonly string[]): unknown {
  const start = lines.slice(0, MOST_OUTER_LINES).findIndex((line) => /^(?:\{|\[\s*(?:\{|$))/.test(line));
  const end = lines.findLastIndex((line) => /^\S/.test(line) && /[\]}]\s*$/.test(line));
  if (start < 0 || lines.length - end > MOST_OUTER_LINES) return undefined;
  const body = lines.slice(start, end + 1);
  const document = parsedOrNothing(body.join('\n'));
  if (document !== undefined) return document;
  const records = body.filter((line) => line.startsWith('{"'));
  return 2 * records.length > body.length ? records.map(parsedOrNothing) : undefined;
}

/** A program may print its report on one line of stdout, among all that it prints for people on stderr. */
function longJsonLineIn(lines: readonly string[], chars: number): unknown {
  const line = lines.find((line) => line.length > chars * LEAST_LINE_SHARE && /^\[?\{"/.test(line));
  return line && parsedOrNothing(line);
}

/** An element becomes a record of its attributes, its text, its position, and a list for each kind of child. */
function xmlIn(lines: readonly string[]): unknown {
  const start = lines
    .slice(0, MOST_OUTER_LINES)
    .findIndex((line) => /^<(?:\?xml|[Tt]est|checkstyle|assembl)/.test(line));
  if (start < 0) return undefined;
  type Element = Record<string, unknown> & { '#text': string };
  let count = 0;
  const elementOf = (attributes: object): Element =>
    Object.assign(Object.create(null), attributes, { '#text': '', '#at': count++ });
  const root = elementOf({});
  const open = [root];
  const parser = markupParser(
    {
      onopentag(tag, attributes) {
        const [parent = root, element] = [open.at(-1), elementOf(attributes)];
        const siblings = parent[tag];
        if (Array.isArray(siblings)) siblings.push(element);
        else parent[tag] = [element];
        open.push(element);
      },
      ontext(text) {
        if (open.length > 1) (open.at(-1) as Element)['#text'] += text;
      },
      onclosetag: () => open.pop(),
    },
    { xmlMode: true },
  );
  parser.end(lines.slice(start).join('\n'));
  return root;
}
