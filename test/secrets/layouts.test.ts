// Secrets that are split by colour, or stand apart from their name.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { COOKIES, NEXT_LINES, PAIRS, TABLES } from './layouts.ts';
import { farIntoStream, keyLines, noise, screened, TOKENS } from './samples.ts';

const late = farIntoStream();
const FILLER = 'nothing at all.\n'.repeat(1000);

/** The secret alone is masked, however the text is chunked, late in a stream too, and a second screening changes nothing. */
function assertMasked(secret, templates) {
  const wrong = templates
    .flatMap((template) => [template, `first\n\n${template}\n\nlast\n`.replaceAll('\n', '\r\n')])
    .flatMap((template) => {
      const [text, masked] = [secret, '[masked-1]'].map((value) => template.replace('§', () => value));
      const before = late.masks;
      late.push(Buffer.from(`${text}\n\n${FILLER}`));
      const outcomes = [screened(text), screened(text, 1), screened(masked)].map((outcome) => outcome.text);
      return outcomes.every((outcome) => outcome === masked) && late.masks === before + 1 ? [] : [outcomes[0]];
    });
  assert.deepEqual(wrong, []);
}

const PASSWORDS = ['hunter22', 'Tr0ub4dor!x', noise(32)];
for (const [kind, templates] of Object.entries({ pairs: PAIRS, 'next lines': NEXT_LINES, tables: TABLES })) {
  test(`a password is masked in ${kind}`, () => {
    for (const password of PASSWORDS) assertMasked(password, templates);
  });
}

test('a cookie is masked, and preferences stay', () => {
  for (const value of [noise(26), `s%3A${noise(20)}.${noise(20)}%2B`, `${noise(30)}==`]) assertMasked(value, COOKIES);
});

test('a numeric password in a pair becomes a string', () => {
  const pairs = (value) => `[{"name":"PASSWORD","value":${value}},{"name":"TOKEN","value":12345678}]`;
  assert.equal(screened(pairs(12345678)).text, pairs('"[masked-1]"'));
});

test('a name may go on after its telling word', () => {
  const names = 'PASSWORD_PROD API_KEY_2 secretKeyStaging password2 GITHUB_TOKEN_BILLING db.password.prod apiKeyOld';
  assertMasked(
    noise(24),
    names.split(' ').flatMap((name) => [`${name}=§`, `{"${name}": "§"}`]),
  );
  assertMasked('sesame', ['PASSWORD_PROD=§', 'DB_PASSWORD_ORDERS=§', 'password_confirmation: §']);
});

test('a name that colour splits is found at the end of its line, late in a stream too', () => {
  assertMasked('hunter22', ['- name: DBPASS\x1b[m\x1b[KWD \n  value: §']);
});

test('a password is masked in rows that are written as lists', () => {
  const tables = [
    "STATEMENT:  INSERT INTO users (id, name, password) VALUES (1, 'o''brien, bob', '§');",
    "INSERT INTO `users` (`password`,`made`) VALUES\n  (NULL, now()),\n  ('§', now());",
    '{"sql":"insert into users (name, password) values (\'a\', \'§\')","ms":"12345678"}',
    'COPY public.users (id, password, name) FROM stdin;\n1\t§\tbob12345\n2\t\\N\tal\n\\.',
    '{"columns":["id","password"],"rows":[[1,"§"],[2,null]]}',
    "[('name', 'password'), ('bob12345', '§')]",
    '<tr><th>name</th><th>password</th></tr>\n<tr><td>bob12345</td><td>§</td></tr>',
  ];
  for (const password of PASSWORDS) assertMasked(password, tables);
  const code = "def login(user, password): return check('bob', 'hunter22')\nINSERT INTO t (a, password) VALUES (?, ?)";
  assert.equal(screened(code).text, code);
  assert.match(screened('   id user  password\n0   1  bob  hunter22').text, /bob {2}\[masked-1\]$/);
});

test('a password is masked where a program takes or prints it with no sign', () => {
  assertMasked(noise(16), [
    'Step 4/9 : ENV DB_PASSWORD §',
    'requirepass §',
    '[Note] A temporary password is generated for root@localhost: §',
    '{"OutputKey":"DBPassword","OutputValue":"§"}',
  ]);
});

test('a block inside a JSON string is masked and counted, also if it starts with a quote', () => {
  const { text, masks } = screened(JSON.stringify({ file: 'password: |\n  "hunter22\n  and more\n' }));
  assert.deepEqual([/hunter|more/.test(JSON.parse(text).file), masks], [false, 1]);
});

test('a plural names secrets, in a list of any form', () => {
  const lists = [
    'API_KEYS=§',
    '{"name":"API_KEYS","value":"§"}',
    '{"api_keys": ["admin", "§"], "ids": ["a1b2c3d4e5f6a7b8"]}',
    '{"body":"{\\"accessTokens\\":[\\"§\\"]}"}',
    "ACCESS_TOKENS = ['§']",
    'api_keys:\n  - staging\n  - §\nids:\n  - a1b2c3d4e5f6a7b8',
    '{\n  "apiKeys": [\n    "staging",\n    "§"\n  ]\n}',
  ];
  assertMasked(noise(24), lists);
  assertMasked(`${noise(24)},${noise(24, 1)}`, ['API_KEYS=§']);
  const harmless = `MAX_TOKENS=4096\nsecrets: inherit\nAPI_KEYS=openai,anthropic\n{"tokens":["${noise(24)}"]}\n`;
  assert.equal(screened(harmless).text, harmless);
});

test('one word is a password in an INI file, and a variable in indented code', () => {
  assertMasked('sesame', [
    '[client]\npassword = §',
    '     3\tpassword = §',
    'my.cnf:3:password = §',
    '[db]\n  user = bob\n  password = §',
  ]);
  for (const code of ['    password = given', '\tpassword = given', 'password = db_secret', 'password = None'])
    assert.equal(screened(code).text, code);
});

test('a password in a file of settings may have spaces, or be made of words', () => {
  const templates = ['DB_PASSWORD=§', 'export DB_PASSWORD=§ # rotated', '  password: §'];
  for (const password of ['correct horse battery staple', 'Tr0ub4dor and 3']) assertMasked(password, templates);
  for (const password of ['my-secret-pw', 'this is my phrase', "it's;a=9."]) assertMasked(password, ['DB_PASSWORD=§']);
  assertMasked('hunter22', [
    'DB_PASSWORD=§ npm test',
    'DB_PASSWORD=§ ./run',
    'DB_PASSWORD=§ migrate --all',
    'DB_PASSWORD=§ A=1',
  ]);
});

test('a colour code hides no secret, wherever it splits the line', () => {
  const lines = [
    ['using ', TOKENS.github],
    ['DB_PASSWORD=', noise(14)],
    ['Cookie: sid=', noise(20)],
  ];
  for (const spelt of ['\x1b', '\\u001b', '^[', '\\x1b', '\\033']) {
    const [on, off] = [`${spelt}[01;31m${spelt}[K`, `${spelt}[m${spelt}[K`];
    for (const [lead, secret] of lines) {
      const line = lead + secret;
      for (let at = 0; at + 3 <= line.length; at += 1) {
        const { text } = screened(
          `${line}\n${line.slice(0, at)}${on}${line.slice(at, at + 3)}${off}${line.slice(at + 3)}\n`,
        );
        assert.equal(text.replace(on, '').replace(off, ''), `${lead}[masked-1]\n`.repeat(2));
      }
    }
  }
});

test('a private key is masked when grep has coloured it', () => {
  const coloured = keyLines()
    .join('\n')
    .replace(/PRIVATE|\/\+/g, '\x1b[01;31m\x1b[K$&\x1b[m\x1b[K');
  assert.doesNotMatch(screened(coloured).text, /[A-Za-z\d]{10}/);
});

test('a value is masked before its name wherever a block ends between them', () => {
  const pair = (value) => `- value: ${value}\n  note: é\n  name: DB_PASSWORD\n- name: API_TOKEN\n  value: ${value}\n`;
  for (let at = 65_400; at < 65_540; at += 7) {
    const around = (middle) => `${'a\n'.repeat(at >> 1)}${middle}${'b'.repeat(at)}\n`;
    for (const chunkBytes of [1e6, 4099])
      assert.ok(screened(around(pair(noise(20))), chunkBytes).text === around(pair('[masked-1]')));
  }
});

test('every row of a long table is masked, and every line of a block', () => {
  const rows = Array.from({ length: 5000 }, (_, at) => `${at},${noise(24, at)}\n`);
  assert.equal(screened(`id,api_key\n${rows.join('')}`, 999).masks, 5000);
  assert.equal(
    screened(`token: |\n  ${noise(20)}\n  ${noise(9)}\na: 1`).text,
    'token: |\n  [masked-1]\n  [masked-2]\na: 1',
  );
});

test('what only looks like these layouts is left alone', () => {
  const harmless = [
    `PASSWORD_FILE=secrets/${noise(12)}\ntoken_type: ${noise(20)}\npassword_min_length: 1024\nAPI_KEY_ID=${noise(20)}`,
    `tokenizer: ${noise(20)}\npassword.txt: ${noise(20)}\nPASSWORD_HASH_ALGORITHM=argon2id`,
    '- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db-secret\n      key: password\n- value: fast-lane\n  name: MODE',
    '[{"name":"password","type":"string"},{"value":"fast-lane"}]',
    '<input name="password"><input value="Continue">',
    'password:\n  type: string\n  minLength: 8',
    'if password:\n    connect(password)\nelif not password:\n    return',
    'Password:\nSorry',
    '\tpassword  \nhunter22\n\nshop-admin',
    'password  \t\n\nshop-admin',
    '| Field | Type |\n|---|---|\n| password | varchar(255) |\n| created | timestamp |',
    '  Column  |  Type  | Nullable\n----------+--------+---\n password | citext | not null\n nickname | citext |',
    'NAME   READY   SECRET         AGE\nshop   True    shop-tls-2026  3d',
    'Commands:\n  password   Set one\n  profile    Show it',
    'import {\n  user, password,\n  host, portNumber,\n}',
    'Cookie: theme=dark; tz=Europe%2FBerlin; consent=accepted',
    'Set-Cookie: sid=deleted; Path=/; Domain=shop2.example.com',
    'curl -b cookies.txt https://example.com',
  ];
  assert.deepEqual(
    harmless.map((text) => screened(text).text),
    harmless,
  );
});

test('a mask never shares its number with one that the input came with', () => {
  const secret = `token=${noise(30)}`;
  const cases = [
    [`expected token=[masked-1] but got ${secret}`, 'expected token=[masked-1] but got token=[masked-2]'],
    [`got ${secret} for [masked-1]`, 'got token=[masked-2] for [masked-1]'],
    [
      `[masked-2] [masked-1]\n${FILLER.repeat(9)}${secret}`,
      `[masked-2] [masked-1]\n${FILLER.repeat(9)}token=[masked-3]`,
    ],
    [
      `${secret}\n[masked-1] [masked-7] [masked-1]\n${secret}`,
      'token=[masked-1]\n[masked-2] [masked-7] [masked-2]\ntoken=[masked-1]',
    ],
  ];
  for (const [text, masked] of cases)
    for (const chunkBytes of [7, 1e6]) assert.equal(screened(text, chunkBytes).text, masked);
});
