// Which facts the last request of a long conversation still shows, beside LangChain's and the AI SDK's own pruning.
// Each labelled outcome is a call, and a large read that holds no fact follows it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { pruneMessages } from 'ai7';
import { AIMessage, ClearToolUsesEdit, ToolMessage } from 'langchain';
import { createCompressor } from 'tool-result-compressor';
import { times } from '../support/shorten.ts';
import { shared } from './cases.ts';
import { bodyOf, CHARS_PER_CALL, exchangeOf } from './conversation.ts';
import { miss } from './targets.ts';
import { printTable } from './timing.ts';

const FOLDER = join(shared, 'corpus/outcomes');
const READ = 'search_articles';
/** The reads are those of the scorer `long-run.mjs`, so that the two give the same figures. */
const WORDS =
  'order return carrier store credit invoice parcel region within days may be applied when the a of to'.split(' ');

const sum = (list, of) => list.reduce((total, item) => total + of(item), 0);
const charsOf = (shown) => sum([...shown.values()], (text) => text.length);
const wordAt = (index) => WORDS[index % WORDS.length];

function callsOf({ tool, command, exitCode, bytes }, step) {
  const articles = times(8, (hit) => {
    const words = times(70, (at) => wordAt(31 * (8 * step + hit) + at * (7 * at + 1)));
    return { id: `kb_${step}x${hit}`, text: words.join(' ') };
  });
  const [name, input] = [tool.replace(/[^\w-]/g, '_'), command ? { command } : {}];
  return [
    { id: `call_${step}a`, name, input, text: bytes.toString(), isError: Boolean(exitCode) },
    { id: `call_${step}b`, name: READ, input: { words: wordAt(step) }, text: JSON.stringify(articles), isError: false },
  ];
}

// Each way takes the next call, and gives the results of the request that follows, by the id of their call.

function ours(budget, calls) {
  const compressor = createCompressor();
  const body = { ...bodyOf([]), tools: bodyOf(calls).tools };
  return async (call) => {
    body.messages.push(...exchangeOf(call));
    const { request } = await compressor.history(body, { historyBudgetChars: budget });
    const results = request.messages.flatMap(({ content }) => content).filter(({ type }) => type === 'tool_result');
    return new Map(results.map((block) => [block.tool_use_id, block.content]));
  };
}

// Both peers count exactly what the budget counts, and act only over it. They first drop the old results of the tools
// in `first`, and then no more of the oldest than they must. What they drop takes no room.

function langChain(budget, { first, spared }) {
  const messages = [];
  const shownIn = (list) => new Map(list.filter(ToolMessage.isInstance).map((one) => [one.tool_call_id, one.content]));
  const common = { trigger: { tokens: budget + 1 }, placeholder: '' };
  const byTool = new ClearToolUsesEdit({ ...common, keep: { messages: 1 }, excludeTools: spared });
  const byAge = new ClearToolUsesEdit({ ...common, keep: { tokens: budget } });
  return async ({ id, name, input, text }) => {
    messages.push(new AIMessage({ content: '', tool_calls: [{ id, name, args: input }] }));
    messages.push(new ToolMessage({ tool_call_id: id, name, content: text }));
    for (const edit of first.length > 0 ? [byTool, byAge] : [byAge]) {
      await edit.apply({ messages, countTokens: (list) => charsOf(shownIn(list)) });
    }
    return shownIn(messages);
  };
}

function aiSdk(budget, { first }) {
  let messages = [];
  const shown = () => {
    const results = messages.filter(({ role }) => role === 'tool').flatMap(({ content }) => content);
    return new Map(results.map(({ toolCallId, output }) => [toolCallId, output.value]));
  };
  const pruneIfOver = (last, tools) => {
    if (charsOf(shown()) <= budget) return;
    messages = pruneMessages({ messages, toolCalls: [{ type: `before-last-${last}-messages`, tools }] });
  };
  return ({ id: toolCallId, name: toolName, input, text }) => {
    const output = { type: 'text', value: text };
    messages.push({ role: 'assistant', content: [{ type: 'tool-call', toolCallId, toolName, input }] });
    messages.push({ role: 'tool', content: [{ type: 'tool-result', toolCallId, toolName, output }] });
    pruneIfOver(2, first);
    while (messages.length > 2 && charsOf(shown()) > budget) pruneIfOver(messages.length - 2);
    return shown();
  };
}

/** The tools with the most facts for their size, as far as all their results fit. No user could know them beforehand. */
function bestTools(outcomes, room) {
  const tools = [...new Set(outcomes.map(({ call }) => call.name))].map((name) => {
    const own = outcomes.filter(({ call }) => call.name === name);
    return { name, facts: sum(own, ({ item }) => item.wanted.length), chars: sum(own, ({ call }) => call.text.length) };
  });
  const best = [];
  for (const tool of tools.sort((a, b) => b.facts / b.chars - a.facts / a.chars)) {
    if (sum([...best, tool], ({ chars }) => chars) <= room) best.push(tool);
  }
  return best.map(({ name }) => name);
}

async function play(calls, next) {
  let [shown, edits, largest] = [new Map(), 0, 0];
  for (const call of calls) {
    const before = shown;
    shown = await next(call);
    if ([...before].some(([id, text]) => shown.get(id) !== text)) edits += 1;
    largest = Math.max(largest, charsOf(shown));
  }
  return { shown, edits, largest };
}

async function main() {
  const { caseFolders, judge, loadCase } = await import(pathToFileURL(join(shared, 'tools/cases.mjs')).href);
  const cases = caseFolders([FOLDER]).map(loadCase);
  const calls = cases.flatMap(callsOf);
  const outcomes = cases.map((item, step) => ({ item, call: calls[2 * step] }));
  const budget = calls.length * CHARS_PER_CALL;
  const facts = sum(cases, ({ wanted }) => wanted.length);

  const names = [...new Set(calls.map(({ name }) => name))];
  const sparing = (spared) => ({ spared, first: names.filter((name) => !spared.includes(name)) });
  const settings = Object.entries({
    'the oldest go': sparing(names),
    'the reads go first': sparing(names.filter((name) => name !== READ)),
    'tools picked from the labels': sparing(bestTools(outcomes, budget - calls.at(-1).text.length)),
  });
  const ways = [
    ['`compressor.history`', 'only the budget', ours(budget, calls)],
    ...settings.map(([how, tools]) => ['LangChain `ClearToolUsesEdit`', how, langChain(budget, tools)]),
    ...settings.map(([how, tools]) => ['AI SDK `pruneMessages`', how, aiSdk(budget, tools)]),
  ];

  const rows = [];
  for (const [name, how, next] of ways) {
    const { shown, edits, largest } = await play(calls, next);
    if (largest > budget) miss(`${name}, ${how}, sent ${largest} characters under a budget of ${budget}`);
    const lost = sum(outcomes, ({ item, call }) => {
      const text = shown.get(call.id) ?? '';
      // As in the scorer, a result that was cut and has no ref keeps nothing, and a cut one need not be JSON.
      const counted = text === call.text || text.includes('sha256:') ? text : '';
      return judge({ ...item, family: 'log' }, Buffer.from(counted)).lost.length;
    });
    rows.push([name, how, (1 - lost / facts).toFixed(3), edits, charsOf(shown)]);
  }
  const head = ['', 'setting', `share of ${facts} facts in the last request`, 'edits', 'characters of results'];
  printTable(`${calls.length} calls in ${budget} characters`, head, rows);
}

if (existsSync(FOLDER)) await main();
else console.log(`\nThe long conversation was skipped: there is no ${FOLDER}`);
