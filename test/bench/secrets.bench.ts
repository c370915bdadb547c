// What screening costs beside decoding alone, on real logs and on text made to be slow.
import { existsSync } from 'node:fs';
import { createScreen } from '../../lib/secrets/screen.ts';
import { keyLines } from '../secrets/samples.ts';
import { joinedLogs, shared } from './cases.ts';
import { printTable, race } from './timing.ts';

const CHUNK_BYTES = 1 << 18;
const HOSTILE = [
  'token=',
  'token= ',
  'pwd:',
  'pwd=a1b2\n',
  'password="',
  "password='a\\",
  'eyJ-',
  'sk-a-',
  'xoxb-',
  '://a:',
  'Bearer ',
  'curl -u ',
  'mysql -p ',
  'mongo -p -',
  "password 'a",
  'password ',
  '&sig=',
  'key \x1b[0m',
  'a\x1b[0m',
  'cookie:a=',
  'name: password\nvalue: a1b2\n',
  'id,password\n',
  'password:\n',
  '[masked-1]',
];

const screening = (bytes, masking) => () => () => {
  const screen = createScreen(masking);
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) screen.push(bytes.subarray(at, at + CHUNK_BYTES));
  screen.end();
};

const inputs = [...HOSTILE, `${keyLines()[0]}\\`].map((piece) => [
  `\`${JSON.stringify(piece)}\` over and over`,
  Buffer.alloc(1e6, piece),
  1,
]);
if (existsSync(shared)) {
  inputs.unshift(['real CI logs', joinedLogs(), 15]);
}

const rows = [];
for (const [name, bytes, rounds] of inputs) {
  const { decoding, both } = await race({ decoding: screening(bytes, false), both: screening(bytes, true) }, rounds);
  const perMegabyte = (ms) => ((ms * 1e6) / bytes.length).toFixed(1);
  rows.push([name, perMegabyte(decoding), perMegabyte(both), (both / decoding).toFixed(1)]);
}
printTable('Screening for secrets', ['input', 'decoding, ms/MB', 'with screening, ms/MB', 'ratio'], rows);
