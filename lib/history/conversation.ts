// A conversation as a neutral list of what was said, called and returned, whatever its format.
import { CompressorError } from '../base/errors.ts';
import { parsedOrNothing } from '../base/json.ts';

/** One text in a tool's result. */
export interface ResultText {
  readonly callId: string;
  /** Absent where the format names the tool only in the call. */
  readonly tool?: string | undefined;
  readonly text: string;
  readonly failed?: boolean | undefined;
  readonly exitCode?: number | undefined;
}

/** A text with what its call and its place add. */
export interface ToolText extends ResultText {
  /** The call's arguments, as an object or as JSON text. */
  readonly input: unknown;
  /** The index of its message. */
  readonly at: number;
  /** That of the message that makes the call or, if the history has lost that, of the one before the result. */
  readonly calledAt: number;
  /** The results of calls that the model made together share a step. Later steps have higher numbers. */
  readonly step: number;
  /** How many of the conversation's `said` stand before it. */
  readonly saidBefore: number;
}

/** What a format tells the core as it goes through a message. */
export interface MessageVisitor {
  /** Every string in `content` is text that the model reads, and no result. */
  said(by: 'system' | 'user' | 'model', content: unknown): void;
  /** The result of a call that a program made is read by that program, and so is left alone. */
  call(callId: string, tool: string, input: unknown, isOfProgram?: boolean): void;
  /** Returns the text to send in place of this one. */
  text(result: ResultText): string;
  /** For a block of thinking that is bound to all before it. Returns whether it may still be sent. */
  keepsThinking(text: unknown): boolean;
}

/**
 * Copies a message with each result text replaced, in the same order every time. It never changes the message. It gives
 * nothing for one that held only thinking which is left out.
 */
export type MapMessage<Message> = (message: Message, visitor: MessageVisitor) => Message | undefined;

export interface Conversation<Message = unknown> {
  readonly messages: readonly Message[];
  readonly texts: readonly ToolText[];
  /** The words of the user and the model, and the calls' arguments. A system prompt may change, so it is not among them. */
  readonly said: readonly string[];
  /** Of all text that is no result, and of the calls' arguments in that. */
  readonly otherChars: number;
  readonly argumentChars: number;
  /** The index of the model's last message. */
  readonly repliedAt: number;
  /** The message of each block of signed thinking. */
  readonly thinkingAt: readonly number[];
  /** The messages with these texts as their results, and with no signed thinking before the message `editedAt`. */
  replace(sent: readonly string[], editedAt: number): Message[];
}

const COMMAND_KEYS = ['command', 'cmd', 'commands'];
const MOST_DEPTH = 64;

/** A message that cannot be read goes through alone, so that it cannot change what was sent for the others. */
export function readConversation<Message>(
  messages: readonly Message[],
  mapMessage: MapMessage<Message>,
  report: (error: unknown) => void,
): Conversation<Message> {
  const [texts, said, thinkingAt]: [ToolText[], string[], number[]] = [[], [], []];
  const calls = new Map<string, { tool: string; input: unknown; at: number }>();
  const ofPrograms = new Set<string>();
  let [step, at, repliedAt, otherChars, argumentChars] = [0, 0, -1, 0, 0];
  const reader: MessageVisitor = {
    said(by, content) {
      otherChars += charsIn(content, by === 'system' ? undefined : said);
      if (by === 'model') repliedAt = at;
    },
    call(callId, tool, input, isOfProgram) {
      if (isOfProgram) ofPrograms.add(callId);
      calls.set(callId, { tool, input, at });
      argumentChars += charsIn(input, said);
      step += 1;
      repliedAt = at;
    },
    text({ callId, tool, text, failed, exitCode }) {
      if (ofPrograms.has(callId)) return text;
      if (typeof text !== 'string') throw new CompressorError('BAD_DOCUMENT', 'a text part holds no string');
      const call = calls.get(callId);
      const [input, calledAt, saidBefore] = [call?.input, call?.at ?? at - 1, said.length];
      const name = [tool, call?.tool].find((one) => typeof one === 'string');
      texts.push({ callId, tool: name, text, failed, exitCode, input, at, calledAt, step, saidBefore });
      return text;
    },
    keepsThinking(text) {
      otherChars += charsIn(text);
      thinkingAt.push(at);
      repliedAt = at;
      return true;
    },
  };
  for (; at < messages.length; at += 1) {
    const [textCount, thinkingCount] = [texts.length, thinkingAt.length];
    try {
      mapMessage(messages[at] as Message, reader);
    } catch (error) {
      report(error);
      [texts.length, thinkingAt.length] = [textCount, thinkingCount];
    }
  }

  function replace(sent: readonly string[], editedAt: number): Message[] {
    // Each message that changes, with the index of its first text.
    const changed = new Map(thinkingAt.filter((index) => index < editedAt).map((index) => [index, 0]));
    let [first, next, keepsThinking] = [0, 0, true];
    texts.forEach(({ text, at: index }, nth) => {
      if (index !== texts[first]?.at) first = nth;
      if (text !== sent[nth] || changed.has(index)) changed.set(index, first);
    });
    const writer: MessageVisitor = {
      said() {},
      call() {},
      text: ({ callId, text }) => (callId === texts[next]?.callId ? (sent[next++] as string) : text),
      keepsThinking: () => keepsThinking,
    };
    const copies: (Message | undefined)[] = [...messages];
    for (const [index, from] of changed) {
      [next, keepsThinking] = [from, index >= editedAt];
      copies[index] = mapMessage(messages[index] as Message, writer);
    }
    return copies.filter((copy, index) => copy !== undefined || !changed.has(index)) as Message[];
  }
  otherChars += argumentChars;
  return { messages, texts, said, otherChars, argumentChars, repliedAt, thinkingAt, replace };
}

/** The length of all the strings in a value, which are also added to `strings`. */
export function charsIn(value: unknown, strings?: string[], depth = 0): number {
  if (typeof value === 'string') {
    strings?.push(value);
    return value.length;
  }
  if (typeof value !== 'object' || value === null || depth > MOST_DEPTH || ArrayBuffer.isView(value)) return 0;
  let chars = 0;
  for (const member of Object.values(value)) chars += charsIn(member, strings, depth + 1);
  return chars;
}

export const argumentsOf = (input: unknown): unknown =>
  typeof input === 'string' ? (parsedOrNothing(input) ?? input) : input;

/** The command line in a call's arguments, under the names that shell tools give it. */
export function commandIn(input: unknown): string | undefined {
  const given = Object(argumentsOf(input));
  // OpenAI's shell tools have theirs one level down.
  const values = typeof given.action === 'object' ? { ...given.action, ...given } : given;
  const key = COMMAND_KEYS.find((name) => values[name] != null);
  if (key === undefined) return undefined;
  const words: unknown[] = [values[key], Array.isArray(values.args) ? values.args : []].flat();
  if (!words.every((word) => typeof word === 'string')) return undefined;
  if (key === 'commands') return words.join('\n');
  return words.map((word, index) => (index === 0 ? word : quotedForShell(word))).join(' ');
}

function quotedForShell(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
