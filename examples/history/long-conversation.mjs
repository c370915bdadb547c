// One payout whose outcome is unknown, and then 200 long reads. The last request still has the payout's key and state.
import { createCompressor } from 'tool-result-compressor';

const terms = 'A payout is sent on the next working day. '.repeat(20);
const payout = JSON.stringify({ status: 'unknown', idempotency_key: 'ik_7f3a9c', detail: 'Do not retry', terms });
const article = (n) => `Article ${n}: a refund goes back to the card that paid.\n`.repeat(60);
const calls = [['create_payout', payout], ...Array.from({ length: 200 }, (_, n) => ['read_article', article(n)])];

const messages = calls.flatMap(([name, content], n) => [
  { role: 'assistant', content: [{ type: 'tool_use', id: `call_${n}`, name, input: {} }] },
  { role: 'user', content: [{ type: 'tool_result', tool_use_id: `call_${n}`, content }] },
]);
const tools = ['create_payout', 'read_article'].map((name) => ({ name, input_schema: { type: 'object' } }));

const { request, report } = await createCompressor().history({ tools, messages }, { historyBudgetChars: 40_000 });
console.log(`${report.results} results: ${report.inputChars} characters became ${report.usedChars}. The first is now:`);
console.log(JSON.stringify(JSON.parse(request.messages[1].content[0].content), null, 1));
