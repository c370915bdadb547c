// Ways to write a secret that take more than a name and a sign. Each has the secret at its §.
const json = (value, indent?) => JSON.stringify(value, null, indent);

export const PAIRS = [
  'env:\n  - name: HOST\n    value: db.internal\n  - name: DB_PASSWORD\n    value: §\n  - name: MODE\n    value: fast-lane',
  'env:\n- value: db.internal\n  name: HOST\n- value: "§"\n  name: DB_PASSWORD\n- value: fast-lane\n  name: MODE',
  '- name: DB_PASSWORD\n  value: |-\n    §\n- name: MODE\n  value: fast-lane',
  'a.yaml:9:  - name: DB_PASSWORD\na.yaml-10-    value: §',
  '2026-01-02T03:04:05.1Z - name: DB_PASSWORD\n2026-01-02T03:04:05.22Z   value: §',
  '- name: DB_\x1b[01;31m\x1b[KPASS\x1b[m\x1b[KWORD\n  value: §',
  ...[0, 2].flatMap((indent) => [
    json(
      [
        { name: 'HOST', value: 'db.internal' },
        { name: 'DB_PASSWORD', value: '§' },
      ],
      indent,
    ),
    json(
      [
        { value: '§', name: 'DB_PASSWORD' },
        { value: 'db.internal', name: 'HOST' },
      ],
      indent,
    ),
    json({ Name: '/prod/db/password', Type: 'SecureString', Tags: { a: 1 }, Value: '§', Version: 3 }, indent),
    json({ ParameterKey: 'DBPassword', ParameterValue: '§' }, indent),
    json({ body: json({ key: 'password', value: '§' }, indent) }),
    json({ name: 'Authorization', value: 'Basic §' }, indent),
    json({ name: 'Cookie', value: 'theme=dark; sid=§' }, indent),
  ]),
  json({ stdout: '- name: DB_PASSWORD\n  value: §\n- name: MODE\n  value: fast-lane\n' }),
  '<add key="Host" value="db.internal" />\n<add key="SmtpPassword" value="§" />',
  '<add value="§" key="SmtpPassword"/><add value="db.internal" key="Host"/>',
  '<property>\n  <name>db.password</name>\n  <value>§</value>\n</property>',
  '<entry key="db.password">§</entry>',
  json({ Name: '/prod/shop', Type: 'SecureString', Value: '§' }, 2),
  '- name: DB_PASSWORD # rotated\n  value: §',
  '<data name="Password"><value>§</value></data>',
  "[{'name': 'HOST', 'value': 'db.internal'}, {'value': '§', 'name': 'DB_PASSWORD'}]",
  "EnvVar(name='DB_PASSWORD', value='§')",
  '  + name  = "DB_PASSWORD"\n  + value = "§"',
  'Name  : HOST\nValue : db.internal\n\nName  : DB_PASSWORD\nValue : §',
];

export const NEXT_LINES = [
  'db:\n  password: |\n    §\n  host: db.internal',
  'password: >-\n  §\nhost: db.internal',
  'password:\n  §\nhost: db.internal',
  '<password>\n  §\n</password>',
  '- password:\n    "§"',
  '{"password":\n  "§"}',
  '{\n  "db_password": {\n    "sensitive": true,\n    "value": "§"\n  }\n}',
  '     1\tpassword: |\n     2\t  §\n     3\thost: db.internal',
  json({ file: 'password: |\n  §\nhost: db.internal\n' }),
];

export const TABLES = [
  'id,name,password,role\n1,"Lee, Ann",§,admin\n2,bob,,user',
  '"user";"password"\n"ann";"§"',
  'id\tpassword\trole\n1\t§\tadmin\n2\tNULL\tuser',
  'Exported users, 1 row\nid,password\n1,§',
  'id|name|password\n1|ann|§',
  ' id | password | role\n----+----------+------\n  1 | § | admin\n(1 row)',
  ' password \n----------\n §\n(1 row)',
  '+----+----------+\n| id | password |\n+----+----------+\n|  1 | § |\n+----+----------+\n1 row in set',
  '| User | Password |\n|---|---|\n| ann | `§` |',
  '┌────┬──────────┐\n│ id │ password │\n├────┼──────────┤\n│ 1  │ § │',
  'USER   ROLE    PASSWORD\nann    admin   §\nbob    user',
  '-[ RECORD 1 ]----\nid       | 1\npassword | §\nrole     | admin',
  '-[ RECORD 1 ]----\npassword | §\nrole     | admin',
  'Key         Value\n---         -----\nhost        db\npassword    §\nusername    shop-admin',
  '| Setting | Value |\n|---|---|\n| password | § |\n| username | shop-admin |',
  '     1\tuser,password\n     2\tann,§',
  json({ stdout: 'user,password\nann,§\n', code: 0 }),
  json({ stdout: 'user\tpassword\nann\t§' }),
];

export const COOKIES = [
  'Cookie: theme=dark; sessionid=§; lang=en-US',
  '< set-cookie: _shop=§; Expires=Wed, 21 Oct 2026 07:28:00 GMT; Path=/; Secure; HttpOnly',
  'Set-Cookie: a=1; Expires=Wed, 21 Oct 2026 07:28:00 GMT; Secure, b=§; Path=/',
  "curl -s -b 'theme=dark; li_at=§' https://example.com",
  'curl --cookie "sid=§" https://example.com',
  "curl https://example.com \\\n  -b 'sid=§'",
  '#HttpOnly_.example.com\tTRUE\t/\tTRUE\t1900000000\t_shop\t§',
  json({ jar: 'example.com\tFALSE\t/\tFALSE\t0\tsid\t§\n' }),
  json({ headers: { cookie: 'sid=§' } }),
  json({ 'set-cookie': ['theme=dark; Path=/', '_shop=§; Path=/'] }, 2),
  json(
    [
      { name: '_shop', value: '§', domain: 'example.com', path: '/' },
      { name: 'theme', value: 'dark', httpOnly: false },
    ],
    2,
  ),
  json({ cookies: [{ name: '_shop', value: '§' }] }),
  "get(url, cookies={'theme': 'dark', '_shop': '§'})",
];
