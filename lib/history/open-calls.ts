// What is still open at the end of a conversation, and what it made, told only in short names and single words.
import { present } from '../base/lists.ts';
import { endsOf } from '../base/text.ts';
import { callOf } from '../engine/classify/call.ts';
import { mainProgramOf } from '../engine/classify/command/label.ts';
import { stepsOf } from '../engine/classify/command/steps.ts';
import { UNSETTLED_STATUS } from '../engine/outcome/piece.ts';
import { maskText } from '../operations/keep.ts';
import { argumentsOf, charsIn, commandIn, type ToolText } from './conversation.ts';
import { type OutcomeFacts, outcomeOf } from './digest.ts';
import { isPlainName, namesIn } from './names.ts';

/** One call, as the index lists it. */
export interface Entry {
  readonly result: number;
  readonly call: string;
  status?: string | undefined;
  readonly ids?: readonly string[] | undefined;
  readonly names?: readonly string[] | undefined;
}

export interface OpenCalls {
  /** Each has the newest first. */
  readonly unsettled: readonly Entry[];
  readonly failed: readonly Entry[];
  readonly made: readonly Entry[];
}

/** Of one result, the outcome is looked for in so much of its ends. Past the second figure in all, only in short replies. */
const READ_CHARS = { ofOne: 12_000, inAll: 1_200_000, ofReply: 3000 };
const MOST_NAMES = 3;
/** In `git add . && git commit`, the id is that of the commit. */
const MAKING_VERBS = /^(?:commit|push|tag|publish|apply|create)$/;
const FIELD =
  /^(?:\[in [\w.-]+\] )?[\s<>-]*["']?([\w.-]{1,40})["']?\s*[:=>]\s*["']?([^\s"'<,]{1,200})(?:["',\s]*$|<\/)/;
/** It changes what is shown of a command's output, and not what the command does. */
const OUTPUT_FILTER = / 2>&1| ?\| ?(?:tail|head|tee)\b[\w ./-]{0,100}$/g;
const IDEMPOTENCY_KEY = /idempotency[_-]?key\W{1,6}([\w-]{6,64})/i;
const STATUS = /\b(?:status|state)["']?\s*[:=>]\s*["']?([A-Za-z_]{2,24})\b/i;

/** `texts` are masked already. */
export function openCallsIn(texts: readonly ToolText[], facts: Pick<OutcomeFacts, 'pin' | 'skipTools'>): OpenCalls {
  const [unsettled, failed, made]: [Entry[], Entry[], Entry[]] = [[], [], []];
  const [laterCalls, laterIds] = [new Set<string>(), new Set<string>()];
  /** What the last call that asked about an id was told. */
  const laterStatus = new Map<string, string>();
  let left = READ_CHARS.inAll;
  for (const [index, source] of [...texts.entries()].reverse()) {
    const { tool, text, input, exitCode } = source;
    const [command, said] = [commandIn(input), [] as string[]];
    charsIn(argumentsOf(input), said);
    const guess = callOf({ command, tool });
    const kind = guess === 'view' && stepsOf(command).includes('program') ? 'action' : guess;
    const isRead = kind === 'view' || kind === 'fetch';
    const work = `${tool} ${command?.replace(OUTPUT_FILTER, '') ?? said}`;
    const wasRepeated = laterCalls.has(work);
    laterCalls.add(work);

    const isWorthReading = left > 0 || (kind === 'action' && text.length <= READ_CHARS.ofReply);
    if (!isRead && isWorthReading && !(kind === 'job' && wasRepeated)) {
      // Even a short text costs as much as a reply to read.
      left -= READ_CHARS.ofReply + Math.min(text.length, READ_CHARS.ofOne);
      const call = { ...facts, command, tool, exitCode, failed: source.failed };
      const { rank, texts: pieces } = outcomeOf(endsOf(text, READ_CHARS.ofOne), call);
      // A reply may repeat the caller's own numbers, as git does those of a commit's message.
      const found = idsIn(pieces.get('identifier') ?? '').filter(
        ({ key, id }) => key || !/^#?\d+$/.test(id) || !command?.includes(id),
      );
      const ids = found.map(({ key, id }) => (key ? `${key}=${id}` : id));
      const entry = { result: index + 1, call: labelOf(source) };
      const status = found.flatMap(({ id }) => laterStatus.get(id) ?? [])[0];
      const isNew = found.some(({ id }) => !laterIds.has(id));
      if (rank === 'unsettled' && (!status || UNSETTLED_STATUS.test(status))) {
        // A call that got no answer can be asked about only by the key that it sent.
        const sent = IDEMPOTENCY_KEY.exec(
          maskText(JSON.stringify(argumentsOf(input) ?? '').slice(0, READ_CHARS.ofOne)).text,
        );
        const handles =
          ids.length > 0
            ? ids
            : present(sent?.[1])
                .filter(isPlainName)
                .map((key) => `idempotency_key=${key}`);
        if (isNew || found.length === 0)
          unsettled.push({ ...entry, status: status ?? statusIn(pieces.get('context')), ...some('ids', handles) });
      } else if (rank === 'failed') {
        const names = [...new Set(namesIn(pieces.get('failure') ?? ''))].filter(isPlainName).slice(0, MOST_NAMES);
        const ending = exitCode ? `exit ${exitCode}` : undefined;
        if (!wasRepeated) failed.push({ ...entry, status: ending, ...some('ids', ids), ...some('names', names) });
      } else if (rank !== 'unsure' && kind === 'action' && isNew) made.push({ ...entry, status, ids });
      if (rank !== 'unsure' && kind === 'action') for (const { id } of found) laterIds.add(id);
    }
    const status = STATUS.exec(text.slice(0, READ_CHARS.ofReply))?.[1];
    for (const id of status && isPlainName(status) ? namesIn(said.join(' ').slice(0, READ_CHARS.ofReply)) : [])
      if (!laterStatus.has(id) && text.includes(id)) laterStatus.set(id, status as string);
  }
  return { unsettled, failed, made };
}

/** Sorted, so that they cannot be read in the order that a result gave them. */
const some = (key: 'ids' | 'names', values: readonly string[]) =>
  values.length > 0 ? { [key]: values.toSorted() } : {};

/** The value of each field, and each word of a line that has a digit. Of a link, only its end. */
function idsIn(pieces: string): { readonly key: string | undefined; readonly id: string }[] {
  const ids = pieces.split('\n').flatMap((piece) => {
    const [, key, value] = FIELD.exec(piece) ?? [];
    const words = value ? [value] : (piece.match(/#\d+|[\w][\w.:/@-]{3,200}/g) ?? []).filter((word) => /\d/.test(word));
    return words.map((word) => ({
      key: key && isPlainName(key) && !/^https?$/.test(key) ? key : undefined,
      id: word.replace(/[?].*|[.:/-]$/g, '').replace(/^.*\/(?=[^/]+\/[^/]+$)/, ''),
    }));
  });
  // A mere number may be an amount or a file's mode. It counts under an id's key, or where there is nothing better.
  const plain = ids.filter(({ id }) => isPlainName(id) && !id.includes('masked-'));
  const sure = plain.filter(({ key, id }) => /\D/.test(id) || /id$|number$/i.test(key ?? ''));
  return (sure.length > 0 ? sure : plain.filter(({ key }) => !key)).slice(0, MOST_NAMES);
}

function statusIn(context = ''): string {
  const words = context.split('\n').map((piece) => FIELD.exec(piece)?.[2] ?? '');
  return words.find((word) => /^\w{2,24}$/.test(word) && UNSETTLED_STATUS.test(word) && isPlainName(word)) ?? 'unknown';
}

/** The tool or the program, with its subcommand or the file that it was given. No command line is written down. */
export function labelOf({ tool, input }: Pick<ToolText, 'tool' | 'input'>): string {
  const command = commandIn(input);
  const program = mainProgramOf(command);
  const given: string[] = [];
  charsIn(argumentsOf(input), given);
  const start = maskText((command ?? given.filter(({ length }) => length < 300).join('\n')).slice(0, 600)).text;
  const words = start.split(/\s+/);
  const after = program && /^(?:git|gh|npm|pnpm|yarn|cargo|go|docker|kubectl|helm|terraform|make)$/.test(program);
  const verbs = words.filter((word, at) => words[at - 1] === program && /^[a-z-]{2,16}$/.test(word));
  const verb = after ? (verbs.findLast((word) => MAKING_VERBS.test(word)) ?? verbs[0]) : undefined;
  const file = verb ?? namesIn(start).find((name) => name.includes('.') && !name.endsWith(program ?? ' '));
  return (
    present(program ?? tool?.replace(/^mcp__/, ''), file)
      .filter(isPlainName)
      .join(' ') || 'a tool'
  );
}
