// One conversation, gone through from its start. A later request that only adds to it goes on from where it stopped.
import type { Finding, Severity } from '../base/finding.ts';
import { present, runsOf, sumOf } from '../base/lists.ts';
import { once } from '../base/memo.ts';
import { counted, hashOfText, startOf } from '../base/text.ts';
import { recordSaving } from '../operations/compress.ts';
import type { Outcome } from '../operations/outcome.ts';
import type { Cap } from '../operations/shrink.ts';
import type { Run } from '../store/contract.ts';
import { argumentsOf, type Conversation, type ToolText } from './conversation.ts';
import { type Forms, LEAST_CHARS, OUTCOMES, Packing, RESULT_SHARE } from './packing.ts';
import type { HistoryReport, HistoryRuleId, QueryContext } from './report.ts';
import { type FirstForm, Result, type Shortening } from './results.ts';

/** So much of a text tells how many characters its tokens have. */
const SAMPLE_CHARS = 20_000;
const EARLIER_RUNS = 50;

export interface HistorySettings extends Shortening {
  readonly budgetChars: number | undefined;
  readonly budgetTokens: Cap | undefined;
  /** Whether an empty answer of the restore tool is ours to fill in. */
  readonly fillsRestores: boolean;
  /** What gives the question for a result of this tool. */
  askerOf(tool: string): ((call: QueryContext) => unknown) | undefined;
  /** Never throws. */
  announce(text: ToolText, outcome: Outcome): void;
}

/** An original, with what was made of it. */
export interface Held {
  readonly result: Result;
  readonly text: string;
}

export class Replay {
  /** In the order of the conversation. For a restore that we filled in, this is the page. */
  readonly held: Held[] = [];
  /** The message of the newest result at the last edit. */
  editedAt = -1;
  readonly #packing = new Packing();
  /** What it has gone through, to know a conversation that continues it. */
  readonly #results: Result[] = [];
  readonly #saidBefore: number[] = [];
  readonly #startsStep: boolean[] = [];
  readonly #at: number[] = [];
  #said: readonly string[] = [];
  #runs: readonly Run[] = [];
  #isFaulty = false;
  #renewed = 0;
  /** Sums over the first so many results, which are brought up to date only when they are asked for. */
  readonly #hashed = { results: 0, said: 0, hash: 0 };
  readonly #needed = { results: 0, size: 0, ofOlder: 0 };

  get sent(): string[] {
    return this.#packing.texts;
  }

  leadsTo({ texts, said }: Conversation, results: readonly Result[]): boolean {
    const startsStep = (index: number): boolean => texts[index]?.step !== texts[index - 1]?.step;
    const isSame = (result: Result, index: number): boolean =>
      result === results[index] &&
      this.#at[index] === texts[index]?.at &&
      this.#saidBefore[index] === texts[index]?.saidBefore &&
      this.#startsStep[index] === startsStep(index);
    return (
      this.#results.every(isSame) &&
      startsStep(this.#results.length) &&
      this.#said.every((text, index) => text === said[index])
    );
  }

  nextToRenew(count: number): Held[] {
    const stored = this.held.filter(({ result }) => result.ref);
    const next = (): Held => stored[this.#renewed++ % stored.length] as Held;
    return Array.from({ length: Math.min(count, stored.length) }, next);
  }

  /** Goes through the steps that are new. */
  async advance(
    conversation: Conversation,
    results: readonly Result[],
    settings: HistorySettings,
    restore: (args: unknown, earlier: readonly Held[]) => Promise<string>,
  ): Promise<void> {
    const { texts, said } = conversation;
    const budget = capOf(settings);
    for (const step of runsOf(texts.slice(this.held.length), (text) => text.step)) {
      const from = this.held.length;
      for (const source of step) {
        const result = results[this.held.length] as Result;
        const isOurs = settings.fillsRestores && source.tool === settings.restoreTool && source.text === '';
        const text = isOurs ? await restore(argumentsOf(source.input), this.held.slice(0, from)) : source.text;
        this.held.push({ result: isOurs ? new Result(source) : result, text });
        this.#results.push(result);
        this.#saidBefore.push(source.saidBefore);
        this.#startsStep.push(source === step[0]);
        this.#at.push(source.at);
      }
      const firsts = new Map<number, FirstForm>();
      const { at, saidBefore } = step.at(-1) as ToolText;
      const forms = this.#formsOf(conversation, settings, firsts);
      if (await this.#packing.addStep(step.length, said, saidBefore, forms, budget)) this.editedAt = at;

      for (const [index, first] of firsts) {
        const [{ outcome }, source, { run }] = [first, texts[index] as ToolText, (this.held[index] as Held).result];
        if (run) this.#runs = [run, ...this.#runs.slice(0, EARLIER_RUNS - 1)];
        this.#isFaulty ||= first.isFaulty === true;
        if (!outcome) continue;
        first.outcome = undefined;
        settings.announce(source, outcome);
        await recordSaving(settings.store, outcome, source.tool);
      }
    }
    this.#said = said.slice(0, texts.at(-1)?.saidBefore ?? 0);
  }

  #formsOf(conversation: Conversation, settings: HistorySettings, firsts: Map<number, FirstForm>): Forms {
    const budget = capOf(settings);
    return {
      first: async (index, room) => {
        const { result, text } = this.held[index] as Held;
        // Where no ref could work, only what does not fit is cut.
        const [allowance, limit] = settings.store
          ? [room.allowance, room.limit ?? budget.size * RESULT_SHARE]
          : [undefined, room.limit];
        const given = { query: this.#queryOf(index, conversation, settings), earlierRuns: this.#runs };
        const within = (sample: string): Promise<FirstForm> => {
          const charsPerUnit = once(() => sample.length / (budget.sizeOf(sample) || 1));
          const charsFor = (size = Infinity): number | undefined =>
            size < Infinity ? Math.max(LEAST_CHARS, Math.floor(size * charsPerUnit())) : undefined;
          return result.first(text, { ...given, allowance: charsFor(allowance), limit: charsFor(limit) }, settings);
        };
        let first = await within(startOf(text, SAMPLE_CHARS));
        // Further on, a text may have shorter tokens than at its start.
        for (
          let tries = 0;
          settings.budgetTokens && limit && tries < 4 && budget.sizeOf(first.text) > limit;
          tries += 1
        )
          first = await within(first.text);
        firsts.set(index, first);
        return first.text;
      },
      digest: (index) => {
        const { result, text } = this.held[index] as Held;
        return result.digest(text, settings);
      },
    };
  }

  /**
   * Asks the application once. The answer is remembered under what led to the call, so a result stays as it was sent even
   * if the callback would now say something else, and the same call in another conversation is asked about again.
   */
  #queryOf(index: number, { texts, said, messages }: Conversation, settings: HistorySettings): string | undefined {
    const { tool, input, calledAt, saidBefore } = texts[index] as ToolText;
    const ask = tool !== undefined && tool !== settings.restoreTool && settings.askerOf(tool);
    if (!ask) return undefined;
    const [hashed, stepStart] = [this.#hashed, this.#startsStep.lastIndexOf(true, index)];
    const add = (text: string): number => (hashed.hash = hashOfText(`${hashed.hash} ${hashOfText(text)}`));
    for (; hashed.results < stepStart; hashed.results += 1) add(texts[hashed.results]?.text ?? '');
    for (; hashed.said < (texts[stepStart]?.saidBefore ?? saidBefore); hashed.said += 1) add(said[hashed.said] ?? '');

    const { queries } = (this.held[index] as Held).result;
    if (!queries.has(hashed.hash)) {
      queries.set(hashed.hash, undefined);
      try {
        const query = ask({ toolName: tool, input: argumentsOf(input), messages: messages.slice(0, calledAt + 1) });
        if (typeof query === 'string') queries.set(hashed.hash, query);
        else if (query != null) throw new TypeError('query must return a string or undefined, synchronously');
      } catch (error) {
        settings.report(error);
      }
    }
    return queries.get(hashed.hash);
  }

  async report(conversation: Conversation, settings: HistorySettings): Promise<HistoryReport> {
    const { texts, otherChars, argumentChars, repliedAt, thinkingAt } = conversation;
    const { sent } = this;
    const changed = this.held.filter(({ text }, index) => text !== sent[index]);
    const unrecoverable = sumOf(changed, ({ result }) => Number(!result.ref));
    const thinking = sumOf(thinkingAt, (at) => Number(at < this.editedAt));
    const { isIncomplete, packedCount } = this.#packing;
    const findings = present(
      isIncomplete &&
        finding('outcomes-left-out', 'error', 'the outcomes of some calls did not fit', await this.#advice(settings)),
      unrecoverable > 0 &&
        finding('not-recoverable', 'warning', `${counted(unrecoverable, 'result')} cut with no way to restore`),
      this.#isFaulty && finding('internal-error', 'warning', 'a result could not be shortened'),
      thinking > 0 &&
        finding('thinking-left-out', 'info', `${counted(thinking, 'block')} of thinking from before an edit left out`),
    );
    return {
      schemaVersion: '1',
      status: isIncomplete ? 'incomplete' : changed.length > 0 ? 'shortened' : 'unchanged',
      results: texts.length,
      packed: packedCount,
      inputChars: sumOf(this.held, ({ text }) => text.length),
      usedChars: sumOf(sent, (text) => text.length),
      usedTokens: settings.budgetTokens ? this.#packing.measured(settings.budgetTokens) : null,
      otherChars,
      argumentChars,
      edited: this.editedAt > repliedAt,
      findings,
    };
  }

  /** Names the least budget at which the outcomes of earlier steps are within their share, and the newest fit beside them. */
  async #advice(settings: HistorySettings): Promise<string> {
    const [{ budgetChars, budgetTokens }, { sizeOf }, needed] = [settings, capOf(settings), this.#needed];
    for (const { result, text } of this.held.slice(needed.results)) {
      const { rank, packed, elided } = await result.digest(text, settings);
      if (this.#startsStep[needed.results]) needed.ofOlder = needed.size;
      const shortest = rank === 'read' ? elided : packed();
      needed.size +=
        text.length > 2 * shortest.length + 400 ? sizeOf(shortest) : Math.min(sizeOf(shortest), sizeOf(text));
      needed.results += 1;
    }
    const least = Math.ceil(Math.max(needed.size, needed.ofOlder / OUTCOMES.most));
    const tokens = budgetTokens && Math.ceil((least * budgetTokens.size) / (budgetChars ?? budgetTokens.size));
    const options = present(
      budgetChars !== undefined && `historyBudgetChars ${least}`,
      tokens !== undefined && `historyBudgetTokens ${tokens}`,
    );
    return `use ${options.join(' and ')} or more`;
  }
}

/** Both budgets as one, in characters if that is stated. A text counts by the budget of which it takes more. */
function capOf({ budgetChars, budgetTokens }: HistorySettings): Cap {
  if (!budgetTokens) return { size: budgetChars ?? Infinity, sizeOf: (text) => text.length };
  if (budgetChars === undefined) return budgetTokens;
  const inChars = (text: string): number => Math.ceil((budgetTokens.sizeOf(text) * budgetChars) / budgetTokens.size);
  return { size: budgetChars, sizeOf: (text) => Math.max(text.length, inChars(text)) };
}

function finding(
  ruleId: HistoryRuleId,
  severity: Severity,
  message: string,
  suggestion: string | null = null,
): Finding<HistoryRuleId> {
  return { ruleId, severity, message, location: { file: null, pointer: null }, suggestion };
}
