// The task and the tools of the TypeScript examples. Put your own in their place.
export const task = 'Pay invoice 7731, look through the ledger for days 1 to 20, and tell me where the payment stands.';

const takes = (name: string) => ({
  type: 'object' as const,
  properties: { [name]: { type: 'integer' } },
  required: [name],
});

export const tools = [
  { name: 'pay_invoice', description: 'Pay an invoice.', schema: takes('invoice') },
  { name: 'read_ledger', description: "List a day's bookings.", schema: takes('day') },
];

export function runTool(name: string, input: unknown): string {
  const { invoice, day } = input as { invoice?: number; day?: number };
  if (name === 'pay_invoice') {
    const terms = 'Transfers abroad take up to three working days and cannot be recalled. '.repeat(10);
    return JSON.stringify({ id: 'po_8Hq2Lx90Vb', status: 'pending', invoice, terms });
  }
  if (name === 'read_ledger') {
    const booking = (line: number) => `day ${day} booking ${line}: ${(line * 37) % 900} CHF, Zürich to 東京`;
    return Array.from({ length: 300 }, (_, at) => booking(at + 1)).join('\n');
  }
  return `There is no tool named ${name}.`;
}
