import { bytesToHex } from '@noble/hashes/utils.js';
import { toBytes } from '../base/bytes.ts';
import { CompressorError } from '../base/errors.ts';
import { parsedOrNothing } from '../base/json.ts';

/** One text in a tool's result. */
export interface ResultText {
  readonly callId: string;
  /** Absent where the framework names the tool only in the call. */
  readonly tool?: string | undefined;
  readonly text: string;
  readonly failed?: boolean | undefined;
  readonly exitCode?: number | undefined;
}

/** A text with what its call adds. */
export interface ToolText extends ResultText {
  readonly input: unknown;
  readonly command: string | undefined;
  /** The index of the message that makes the call or, if the history has lost that, of the one before the result. */
  readonly calledAt: number;
  /** The results of calls that the model made together share a step. Later steps have higher numbers. */
  readonly step: number;
}

/** What an adapter tells the core as it goes through a message. */
export interface MessageVisitor {
  /** `input` is the call's arguments, as an object or as JSON text. */
  call(callId: string, tool: string, input: unknown): void;
  /** Returns the text to send in place of this one. */
  text(result: ResultText): string;
}

/** Copies a message with each result text replaced, in the same order every time. It never changes the message. */
export type MapMessage<Message> = (message: Message, visitor: MessageVisitor) => Message;

const COMMAND_KEYS = ['command', 'cmd', 'commands'];

/**
 * Finds the result texts of a history, and gives the way to put others in their place. A message that cannot be read
 * goes through alone, so that it cannot change what was sent for the others.
 */
export function readHistory<Message>(
  messages: readonly Message[],
  mapMessage: MapMessage<Message>,
  report: (error: unknown) => void,
): { readonly texts: readonly ToolText[]; replace(sent: readonly string[]): Message[] } {
  const texts: ToolText[] = [];
  const calls = new Map<string, { tool: string; input: unknown; at: number }>();
  let [step, at] = [0, 0];
  const reader: MessageVisitor = {
    call(callId, tool, input) {
      calls.set(callId, { tool, input, at });
      step += 1;
    },
    text(result) {
      if (typeof result.text !== 'string') throw new CompressorError('BAD_DOCUMENT', 'a text part holds no string');
      const call = calls.get(result.callId);
      const input = typeof call?.input === 'string' ? (parsedOrNothing(call.input) ?? call.input) : call?.input;
      const calledAt = call?.at ?? at - 1;
      texts.push({ ...result, tool: result.tool ?? call?.tool, input, command: commandIn(input), calledAt, step });
      return result.text;
    },
  };

  const spans = messages.map((message, index) => {
    at = index;
    const from = texts.length;
    try {
      mapMessage(message, reader);
    } catch (error) {
      report(error);
      texts.length = from;
    }
    return { message, from, to: texts.length };
  });

  const replace = (sent: readonly string[]): Message[] =>
    spans.map(({ message, from, to }) => {
      const own = sent.slice(from, to);
      if (own.every((text, index) => text === texts[from + index]?.text)) return message;
      return mapMessage(message, { call: () => {}, text: (result) => own.shift() ?? result.text });
    });
  return { texts, replace };
}

/** The command line in a call's arguments, under the names that shell tools give it. */
function commandIn(input: unknown): string | undefined {
  const values = Object(input);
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

/** Native hashing, as this runs on the whole history at every step. */
export async function digestOf(text: string): Promise<string> {
  return bytesToHex(new Uint8Array(await crypto.subtle.digest('SHA-256', toBytes(text))));
}
