import { times, word } from './shorten.ts';

const invoice = (at) => ({
  id: `in_${1000 + at}`,
  customer: { name: `${word(at)} Ltd`, city: word(at % 7) },
  amount: 100 + ((at * 37) % 900),
  status: 'open',
});

/** A long API reply in which nothing marks `WANTED` out, and a question that only it answers. */
export const INVOICES = JSON.stringify({ data: times(900, invoice), has_more: false }, null, 2);
export const WANTED = invoice(617);
export const QUESTION = `How much does ${WANTED.customer.name.toUpperCase()} owe?`;
