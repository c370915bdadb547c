import assert from 'node:assert/strict';
import { test } from 'node:test';
import { farIntoStream, keyLines, noise, screened, TOKENS } from './samples.ts';

const screen = farIntoStream();
const SURROUNDINGS = [
  ['', ''],
  ['first\n', '\nlast\n'],
  ['prémier\r\n  ', '\r\n'],
];

/** Checks that `secret` is masked at the § of each template, alone and among other lines, and that nothing else is. */
function assertMasked(secret, templates) {
  const wrong = templates
    .flatMap((template) => SURROUNDINGS.map(([before, after]) => before + template + after))
    .flatMap((template) => {
      const { text, masks } = screened(template.replace('§', () => secret));
      return text === template.replace('§', '[masked-1]') && masks === 1 ? [] : [text];
    });
  assert.deepEqual(wrong, []);
  // Far into a long stream the prefilter picks the lines, and must do so at either alignment.
  const missed = templates
    .flatMap((template) => [template, ` ${template}`])
    .filter((template) => {
      const before = screen.masks;
      screen.push(Buffer.from(`${template.replace('§', () => secret)}\n`));
      return screen.masks !== before + 1;
    });
  assert.deepEqual(missed, []);
}

const lines = (text) => text.trim().split('\n');

for (const [issuer, token] of Object.entries(TOKENS)) {
  test(`a token of ${issuer} is masked wherever it stands`, () => {
    assertMasked(token, [
      '§',
      'using § now.',
      'It was §.',
      'x=§\r\n',
      '\x1b[1;31m§\x1b[0m',
      '{"log":"first\\n§\\u001b[0m"}',
      'https://example.com/?next=a%3D§&b=1',
      'export API_TOKEN=§',
      'Authorization: Bearer §',
    ]);
  });
}

test('a password is masked in each way of giving one', () => {
  const templates = lines(String.raw`
PASSWORD=§
export DB_PASSWORD="§" && run
PGPASSWORD='§' psql
MYSQL_PWD=§ mysql
DB_PASS=§
password: §
host=db password=§ dbname=shop
  db.password = "§"
spring.datasource.password=§
{"user":"app","password":"§","port":5432}
{'passwd': '§'}
{"body":"{\"password\":\"§\"}"}
{"env":"A=1\nPASSWORD=§\nB=2"}
login --password § --verbose
login --password=§
Server=db;Pwd=§;Timeout=5
GET /login?password=§&user=app
<password>§</password>
config["password"] = "§"
:password => '§'
postgres://app:§@db.example.com:5432/shop
redis://:§@cache
{"url":"amqp:\/\/app:§@queue"}
curl -s -u app:§ https://example.com
mysql -uroot -p§ shop
+ /usr/bin/mysqldump -h db -u root -p'§' shop | gzip
docker exec db mariadb -p§
{"script":"set -e\nmysql -u root -p\"§\" shop"}
docker login -u ci -p § registry.example.com
helm registry login example.com -u ci -p "§"
sshpass -p § ssh -p 2222 host
redis-cli -h cache -a § ping
redis-cli --pass § ping
twine upload -u ci -p § dist/a.whl
ldapsearch -D cn=admin -w § -b dc=shop
openssl pkcs12 -in a.p12 -passin pass:§
aws configure set aws_secret_access_key §
npm config set //registry.example.com/:_authToken §
curl -uapp:§ https://example.com
mongo shop -p § -u app
CREATE LOGIN app WITH PASSWORD = N'§';
ALTER ROLE app PASSWORD E'§';
CREATE USER app IDENTIFIED BY "§";
{"query":"CREATE USER app IDENTIFIED BY \"§\""}
mongosh -u app -p § shop
sqlcmd -S db -U sa -P §
CREATE ROLE app WITH LOGIN PASSWORD '§';
alter user app with encrypted password '§' valid until 'infinity'
CREATE USER 'app'@'%' IDENTIFIED BY '§';
ALTER USER root IDENTIFIED WITH mysql_native_password BY '§'
SET PASSWORD FOR app = PASSWORD('§');
{"query":"CREATE USER app PASSWORD '§'"}
machine example.com login app password §
machine localhost login app password §
{"netrc":"machine example.com password § login app\n"}
vcenter_password: §
clickhouse_password: §
{"newPassword":"§"}`);
  for (const password of ['hunter2', 'sesame', 'Tr0ub4dor!x', 'pä$$wört9']) assertMasked(password, templates);
  assertMasked('hunter2', ['A=1\0PASSWORD=§\0HOME=/root\0', String.raw`{"env":"PASSWORD=§\u0000HOME=/root"}`]);
  assertMasked('1234', ['mysql -uroot -p§ shop']);
  assertMasked("it''s9mine", ["CREATE USER app PASSWORD '§';"]);
  assertMasked(`/Abc/${noise(30)}`, ['client_secret: §']);
  assertMasked('CorrectHorse', ['password: §', 'user=app password=§ port=5432']);
  assertMasked('hunter2', ['password:§', '  password §', '3\tpassword\t§', '{"file":"login app\\n  password §\\n"}']);
  assertMasked('hunter2', ['default login app password §', 'resetPassword: §', '{"errors":{"password":"§"}}']);
  assertMasked('Correct horse battery staple', ['passphrase: "§"', 'PASSWORD="§"']);
  assertMasked(noise(32), ['git clone https://§@example.com/repo.git']);
  assertMasked('Xk9(2m{q', ['DB_PASSWORD=§']);
  assertMasked('p@ss:w0rd', ['mysql://root:§@localhost/db']);
  assertMasked('correct horse battery staple', ['passphrase: "§"']);
  assertMasked(String.raw`a\"b\\`, ['{"password":"§","next":1}']);
});

test('a key or token is masked by its name', () => {
  const templates = lines(`
AWS_SECRET_ACCESS_KEY=§
aws_secret_access_key = §
STRIPE_KEY=§
SECRET_KEY_BASE=§
token: §
client_secret: §
X-Api-Key: §
{"accessToken": "§"}
{"token":"§"}
//registry.example.com/:_authToken=§
deploy --token §
    client-key-data: §
rejected the token: §
\x1b[34;1m"secret"\x1b[0m\x1b[1;39m: \x1b[0m\x1b[0;32m"§"\x1b[0m
\x1b[1mAPI_KEY\x1b[m=§\x1b[0m
> Authorization: Basic §
authorization: §
Invalid API key: §
API key: authorization:§
{"authorization":"Bearer §"}
sent bearer § to the server`);
  for (const value of [noise(32), `${noise(19)}/+${noise(19)}=`, noise(3000)]) assertMasked(value, templates);
});

test('the signature of a URL is masked, and the rest of it stays', () => {
  const templates = lines(String.raw`
https://shop.blob.core.windows.net/a/b.zip?sv=2024-11-04&sp=r&sig=§&se=2030-01-01
<Url>https://shop.blob.core.windows.net/a?sp=r&amp;sig=§</Url>
{"url":"https://b.s3.amazonaws.com/k?X-Amz-Expires=60\u0026X-Amz-Signature=§"}
https://storage.googleapis.com/b/k?X-Goog-Signature=§
https://b.s3.amazonaws.com/k?Expires=1900000000&Signature=§`);
  for (const value of [`${noise(20)}%2B${noise(22)}%3D`, 'a94f'.repeat(16)]) assertMasked(value, templates);
});

test('a numeric password in JSON becomes a string', () => {
  assert.equal(screened('[{"password":12345678},5]').text, '[{"password":"[masked-1]"},5]');
});

test('facts, source code and placeholders are left alone', () => {
  const harmless = lines(`
commit 9fceb02d0ae598e95dc970b74767f19372d61af8
request 123e4567-e89b-12d3-a456-426614174000 sha256:${'ab12'.repeat(16)}
token count: 1200
max_tokens=4096 input_token=123456789012345
{"token": 12345678, "password": null, "secret": true}
GITHUB_TOKEN: ***
password: ********
Authorization: Bearer ***
AUTHORIZATION: basic ***
Authorization: Bearer YOUR_ACCESS_TOKEN
Authorization: Bearer $TOKEN
Missing bearer authentication in header
NPM_TOKEN: ${'$'}{{ secrets.NPM_TOKEN }}
PASSWORD=$DB_PASSWORD
PASSWORD="$(cat /run/secrets/db)"
API_KEY=<your key>
API_KEY=your-api-key-here
SSH_PRIVATE_KEY=/home/app/.ssh/id_ed25519
PWD=/home/app OLDPWD=/tmp
    password = get_password()
    password = db_password
    self.password = password
    connect(user=user, password=password)
    connect(password=given, port=5432)
    api_key = os.environ["API_KEY"]
    const apiKey = process.env.API_KEY;
    access_token = await fetchToken(user)
    token: string;
    pwd: Uint8Array,
    apiKey: this.#apiKey,
    let hasApiKey = !isBearerToken;
    auth: authByProvider,
POSTGRES_PASSWORD=postgres
socks5://<user>:<password>@proxy-host
    password: string
    password: SecretStr
        password=db_password
Authorization: request.headers.authorization
src/password:Pbkdf2
    password: Optional[str] = None
    accessToken: AccessToken,
    assert token == 'abcdef123456ghijk'
    if password != "hunter2":
SyntaxError: Unexpected token: foo
Unexpected token: T_CONSTANT_ENCAPSED_STRING
Invalid password: expected at least 8 characters
{"password": "must be at least 8 characters"}
{"password": "required"}
{"nextPageToken": "${noise(40)}"}
["password=", "other"]
{"api_key\\":":123456,"next":1}
{"authorization": 123456789012345678901234}
id-token: write
secret: shop-tls-certificate-2
CACHE_KEY=${noise(40)}
key: Linux-node-${noise(40)}
  --password PASSWORD   the password to use
  --password            Prompt for it
use the --password option to give one
docker login --password-stdin
src/password:12:const limit = 5
test auth::password::rejects_short ... ok
--- PASS: TestLogin2 (0.00s)
https://example.com:8443/users/@me
https://example.com:8443?mail=a@example.com
ssh://git@example.com:22/repo.git
postgres://user:${'$'}{PASSWORD}@db/shop
docker run -u 1000:1000 image
task-${noise(30)}
sk-learn-compatible-estimator-checks
npm_config_registry npm_package_devDependencies_typescript
hf_hub_download(repo_id)
    "@inquirer/password": "^4.0.10",
    "hash-password": "1.2.0-beta.1", "@shop/password": "workspace:*", "zxcvbn-password": ">=2.0 <3"
"forgotPassword": "Passwort vergessen?"
{"password": "Mot de passe", "showPassword": "Anzeigen", "newPassword": "Neues sicheres Kennwort"}
{"password": "Contraseña", "currentPassword": "Aktuelles Passwort", "oldPassword": "Старый пароль", "confirmPassword": "パスワードを確認"}
{"errors":{"password":"too_short"}}
{"errors":{"name":"taken","password":"compromised"}}
  "password": "validation.required",
password: PASSWORD_TOO_WEAK
RESET_PASSWORD = 'auth/resetPassword'
export const CHANGE_PASSWORD = 'changeUserPassword';
SET_TOKEN = 'session/setToken'
test_reset_password: 0.53s
test_hash_password: 120ms
works with tab-local pwd: \x1b[2m1.15 ms
last_password: 2026-03-01T12:00:00Z
pwd: /Users/dev/shop
pwd: C:/Users/dev
"private_key": "certs/server.key"
"apiKey": "MY_PROVIDER_API_KEY"
"apiKey": "!op read vault/item"
export GH_TOKEN="github_pat_xxxx"
ISSUE_KEY=PROJ-12345
PARENT_KEY=SHOP-1234567
docker://node:20@sha256:${'ab12'.repeat(16)}
System.Core, Version=4.0.0.0, Culture=neutral, PublicKeyToken=b77a5c561934e089
https://graph.example.com/v1.0/users?$skiptoken=${noise(40)}
{"deltaLink":"https://graph.example.com/d?$deltatoken=${noise(40)}","nextForwardToken":"f/${noise(56)}"}
{"next_cursor": "${TOKENS.jwt}"}
test_proxies[http://user:pass@hostname:5000]
{'user': 'myuser', 'password': 'mypassword', 'api_key': 'test-key'}
mysql -u root -p shop_production
mysql -uroot -p"$MYSQL_ROOT_PASSWORD"
mysql -e 'select 1' | grep -plain; ls -pla1
docker run --name mysql -p3306:3306 mysql:8
docker run --name mongo -p 27017:27017 mongo
find /var/lib/mysql mysql -print0
docker login -u ci -p *** && docker run -p hello:world image
sshpass -f file ssh -p 2222a host
password reset
password varchar(255)
the default login and password combination
print('Enter password ' + name + ' again')
get_password('database')
certificate-authority-data: ${Buffer.from(`-----BEGIN CERTIFICATE-----\n${noise(64)}`).toString('base64')}
def f(x, signature=compute_signature_of_request):
  '@inquirer/password': 4.0.10(@types/node@22.13.1)
"secure-password": "next",
"check-password": "beta"
"password": "Palavra-passe"
"password": "Slaptažodis"
"wrongPassword": "Falsch!"
"password": "Passwort*"
"password": "Password:"
{"password":"weak"}
{"password":"login.form.passwordLabel"}
{"password":"#password"}
{"password":"input[name=password]"}
{"password":"current-password"}
SET_PASSWORD = 'user/SET_PASSWORD'
ACCESS_TOKEN = "accessToken"
HEADER_API_KEY = "X-Api-Key"
const API_KEY = 'x-api-key';
AUTH_TOKEN = 'app.auth.token'
CSRF_TOKEN = "X-CSRF-TOKEN"
STORAGE_TOKEN = "shop_access_token"
ERR_INVALID_PASSWORD = 1004
ER_WRONG_PASSWORD=1045
test_login_password: 1m30s
test_login_password: 00:00:03
BenchmarkHashPassword: 12345678 ns/op
hash_password: 1234 calls
pwd: /MyApp/src
passwd: compat
ARTIFACT_KEY=builds/2026/a1b2c3d4e5f6.zip
RESTORE_KEY=Linux-node-9fceb02d0ae598e95dc970b74767f19372d61af8
pkg://node:20@latest
npm://lodash:4@latest
webpack://app:src@1.0.0/x.js
"scroll_token": "${noise(40)}"
"after_token": "${noise(40)}"
"prev_token": "${noise(40)}"
"pagingToken": "${noise(40)}"
"offsetToken": "${noise(40)}"
"resumptionToken": "${noise(40)}"
"continueToken": "${noise(40)}"
"LockToken": "3f2a1b4c-9d8e-4f70-a1b2-c3d4e5f60718"
"ChangeToken": "3f2a1b4c-9d8e-4f70-a1b2-c3d4e5f60718"
"CreationToken": "3f2a1b4c-9d8e-4f70-a1b2-c3d4e5f60718"
"token": "0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48"
"secret": "projects/123456789012/secrets/db/versions/3"
secret: default-token-x7k2p
imagePullSecret: regcred-7f9c2b
password: bcrypt
password: scram-sha-256
password: String!
password: hashed
password: !vault |
password: *db_password
DB_PASSWORD=changeme
sed 's/api_key=[^ ]*/api_key=REDACTED/g'
API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxx
GITHUB_TOKEN=ghp_${'x'.repeat(36)}
AWS_ACCESS_KEY_ID=${'AK'}IAIOSFODNN7EXAMPLE
bearer token_type=Bearer
Bearer resource_metadata="https://a/.well-known"
docker compose up mongo -p myproject
cargo build -p mongo -p shop-api
exports.exchangeX509Token = exchangeX509Token;
api_key: /sk-[a-zA-Z0-9]{32}/g,
RELATED_TASK_META_KEY = 'io.modelcontextprotocol/related-task'
bind($dn, password => $this->{bindpasswd});
$PASSWORD = $CPAN::Config->{password} || "";`);
  const changed = harmless.map((line) => screened(line).text).filter((text, index) => text !== harmless[index]);
  assert.deepEqual(changed, []);
  assert.equal(screened(harmless.join('\n')).masks, 0);
});

test('a private key counts once and keeps its lines, whatever stands around them', () => {
  const layouts = [
    (all) => `${all.join('\n')}\nDone\n`,
    (all) => all.join('\r\n'),
    (all) => all.join(' '),
    (all) => all.map((line, index) => `2026-01-02T03:04:0${index}.1234567Z web-1 | ${line}\n`).join(''),
    (all) => all.map((line) => `\x1b[32m${line}\x1b[0m\n`).join(''),
    (all) => JSON.stringify({ pem: all.join('\n') }).replaceAll('/', '\\/'),
    (all) => JSON.stringify(JSON.stringify({ pem: all.join('\n') })),
    (all) => JSON.stringify(all, null, 2),
    (all) => `${[all[0], 'Proc-Type: 4,ENCRYPTED', 'DEK-Info: AES-128-CBC,0A1B', '', ...all.slice(1)].join('\n')}\n`,
    (all) => `${all.slice(0, 3).join('\n')}\nDone\nerror: E1234\n`,
  ];
  for (const layout of layouts) {
    for (const key of [keyLines(), keyLines(''), keyLines('OPENSSH ')]) {
      const { text, masks } = screened(layout(key));
      assert.equal(text, layout([key[0], '[masked-1]', '[masked-2]', '[masked-3]', key[4]]));
      assert.equal(masks, 1);
    }
  }
});

test('a message that quotes the first line of a key hides nothing', () => {
  const log = `error: expected ${keyLines()[0]}\n  at /home/runner/work/Shop/Shop/src/main/keys/load\ncommit ${'9fceb02d'.repeat(5)}\n`;
  assert.equal(screened(log).text, log);
});
