// What is left of a result once it is packed: its outcome, its ref and its rare names.
import { parsedOrNothing } from '../base/json.ts';
import { present } from '../base/lists.ts';
import { once } from '../base/memo.ts';
import type { Recovery } from '../base/ref.ts';
import { counted, countLineEnds, endsOf, startOf } from '../base/text.ts';
import { stepsOf } from '../engine/classify/command/steps.ts';
import { linesOfGitDiffs } from '../engine/classify/diff.ts';
import { protectedReason } from '../engine/classify/protected.ts';
import { type OutcomeKind, SAMPLE_CHARS } from '../engine/contract.ts';
import { labelFor } from '../engine/print/markers.ts';
import { createFrame } from '../operations/header.ts';
import type { RestoreRoute } from '../operations/request.ts';
import { type CallFacts, digestOf } from '../operations/to-result.ts';
import { namesIn } from './names.ts';

/** The order in which results give way. `unsure` is a call that may have done something, and shows nothing sure of it. */
export const RANKS = ['read', 'unsure', 'succeeded', 'failed', 'unsettled'] as const;
export type Rank = (typeof RANKS)[number];

export interface Digest {
  readonly rank: Rank;
  /** Empty for a plain read. */
  readonly outcome: string;
  /** Each name once, in the order of the original. */
  names(): readonly string[];
  /** The header, the outcome and these names. */
  packed(names?: readonly string[]): string;
  /** Only how it ended, and its ref. */
  readonly bare: string;
  readonly elided: string;
}

export interface OutcomeFacts extends CallFacts {
  readonly failed: boolean | undefined;
  readonly skipTools: readonly string[];
}

export interface DigestFacts extends OutcomeFacts {
  readonly recovery: Recovery;
  readonly route: RestoreRoute;
}

/** Of a longer text, the outcome and the names are looked for at its ends. */
const READ_CHARS = 2 ** 23;
const NAMED_CHARS = 2 ** 18;
const BARE_CHARS = 60;
const MEMBER = /^(?:\[in ([\w.-]+)\] )?(".*)$/s;

export const isJson = (text: string): boolean => parsedOrNothing(text) !== undefined;

/** `text` is masked already. */
export function digest(text: string, facts: DigestFacts): Digest {
  const { exitCode, recovery, route } = facts;
  const { rank, texts, ending } = outcomeOf(endsOf(text, READ_CHARS), facts);
  const lines = [...texts.values()].flatMap((kept) => kept.split('\n'));
  const asJson = isJson(text);
  const size = asJson
    ? counted(text.length, 'char')
    : counted(countLineEnds(text) + Number(!text.endsWith('\n')), 'line');
  const account = { kept: `packed ${size}`, notes: [], selectors: 'none' } as const;
  const headerOf = (room: number, masked = ''): string => {
    const notes = present(ending, masked.includes('[masked-') && 'masks not restorable');
    return createFrame(room, { exitCode, notes, recovery, route }).header(account, room);
  };
  const outcome = lines.join('\n');
  const header = headerOf(Infinity, outcome);
  const write = asJson ? asObject : asLines;
  return {
    rank,
    outcome,
    names: once(() => [...new Set(namesIn(endsOf(text, NAMED_CHARS)))]),
    packed: (names = []) => write(header, lines, names),
    bare: write(headerOf(BARE_CHARS), [], []),
    elided: asJson ? '"…"' : '…',
  };
}

interface Ranked {
  readonly rank: Rank;
  readonly texts: ReadonlyMap<OutcomeKind, string>;
  /** For the header. */
  readonly ending?: string | undefined;
}

export function outcomeOf(text: string, facts: OutcomeFacts): Ranked {
  const { failed, exitCode, command, tool, skipTools, pin, keep } = facts;
  const hasFailed = Boolean(failed || exitCode);
  // A file may well hold the word "error", and says nothing of the call by that.
  const isFile = protectedReason(startOf(text, SAMPLE_CHARS), { command, tool, skipTools }) !== undefined;
  const isBesideRun = isFile && stepsOf(command).length > 0;
  if (isFile && !isBesideRun && !hasFailed && !skipTools.includes(tool ?? ''))
    return { rank: 'read', texts: new Map() };

  const status = hasFailed ? 'failed' : undefined;
  const { verdict, texts, isSure } = digestOf(isBesideRun ? withoutDiffs(text) : text, {
    ...(isBesideRun ? { tool: 'shell' } : { command, tool }),
    pin,
    keep,
    status,
    exitCode,
  });
  if (verdict === 'unknown') return { rank: 'unsettled', texts, ending: 'outcome unknown' };
  if (verdict || hasFailed) return { rank: 'failed', texts, ending: verdict || failed ? 'failed' : undefined };
  if (texts.has('failure')) return { rank: 'failed', texts };
  return { rank: texts.size === 0 ? 'read' : isSure ? 'succeeded' : 'unsure', texts };
}

function withoutDiffs(text: string): string {
  const lines = text.split('\n');
  const isOfDiff = linesOfGitDiffs(lines);
  return lines.filter((_, at) => !isOfDiff[at]).join('\n');
}

function asLines(header: string, lines: readonly string[], names: readonly string[]): string {
  const named = names.length > 0 ? [`[trc: names in it] ${names.join(' ')}`] : [];
  return [header, ...lines.map((line) => labelFor(line) + line), ...named].join('\n');
}

/** JSON stays JSON. A piece that is one member stands as it was written, under the name of its container if it has one. */
function asObject(header: string, lines: readonly string[], names: readonly string[]): string {
  const byOwner = new Map<string, string[]>([['', []]]);
  const taken = new Set(['[trc]']);
  const others = lines.filter((line) => {
    const [, owner = '', member = ''] = MEMBER.exec(line) ?? [];
    const [key, ...more] = Object.keys(parsedOrNothing(`{${member}}`) ?? {});
    const place = owner ? `${owner} ${key}` : key;
    const isClash = !byOwner.has(owner) && taken.has(owner);
    if (!key || !place || more.length > 0 || isClash || taken.has(place)) return true;
    taken.add(place).add(owner);
    byOwner.set(owner, [...(byOwner.get(owner) ?? []), member]);
    return false;
  });
  const members = [...byOwner].flatMap(([owner, own]) => (owner ? `"${owner}":{${own.join(',')}}` : own));
  return `{${[`"[trc]":${JSON.stringify(asLines(header, others, names))}`, ...members].join(',')}}`;
}
