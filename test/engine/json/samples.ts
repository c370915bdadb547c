// Generated outputs in the shapes of real tools, each with the facts that an agent would need. Model-labelled.
const list = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const noise = (at) => (Math.imul(at + 7, 0x9e3779b1) ^ Math.imul((at + 3) ** 2, 0x85ebca6b)) >>> 0;
const hex = (at) => noise(at).toString(16).padStart(8, '0');
const pick = (at, choices) => choices[(noise(at) >>> 9) % choices.length];
const word = (at) => pick(at, ['cart', 'billing', 'search', 'auth', 'mailer', 'media', 'ledger', 'quota', 'geo']);
const time = (at) => new Date(1_780_000_000_000 + at * 61_000).toISOString();
const pretty = (value) => JSON.stringify(value, null, 2);
const lines = (records) => `${records.map((record) => JSON.stringify(record)).join('\n')}\n`;

function pod(at) {
  const name = `${word(at)}-${hex(at)}`;
  const crashes = at === 83;
  const state = crashes
    ? { waiting: { message: 'back-off 5m0s restarting container', reason: 'CrashLoopBackOff' } }
    : { running: { startedAt: time(at) } };
  const lastState = crashes ? { terminated: { exitCode: 137, reason: 'OOMKilled' } } : {};
  const conditions = ['Initialized', 'Ready', 'PodScheduled'].map((type) => ({
    lastTransitionTime: time(at),
    status: crashes && type === 'Ready' ? 'False' : 'True',
    type,
  }));
  const unscheduled = {
    message: '0/6 nodes are available: 6 Insufficient cpu.',
    reason: 'Unschedulable',
    status: 'False',
  };
  const containerStatuses = [{ lastState, name: 'app', ready: !crashes, restartCount: crashes ? 41 : 0, state }];
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { creationTimestamp: time(at), labels: { app: word(at) }, name, namespace: 'prod', uid: hex(at + 900) },
    spec: { containers: [{ image: `example.test/${word(at)}:1.4`, name: 'app' }], nodeName: `node-${at % 6}` },
    status:
      at === 31
        ? { conditions: [{ ...unscheduled, type: 'PodScheduled' }], phase: 'Pending' }
        : { conditions, containerStatuses, phase: 'Running', podIP: `10.2.${at % 6}.${at}` },
  };
}

function instance(at) {
  const stopped = at === 57;
  return {
    AmiLaunchIndex: 0,
    ImageId: 'ami-0c55b159',
    InstanceId: `i-0${hex(at)}`,
    InstanceType: at === 102 ? 'p4d.24xlarge' : pick(at, ['t3.small', 'm5.large']),
    LaunchTime: time(at),
    Monitoring: { State: 'disabled' },
    State: stopped ? { Code: 80, Name: 'stopped' } : { Code: 16, Name: 'running' },
    ...(stopped && { StateReason: { Code: 'Server.SpotInstanceShutdown', Message: 'Spot price rose above the bid' } }),
    Tags: [{ Key: 'Name', Value: `${word(at)}-${at}` }],
  };
}

function jestSuite(at) {
  const assertionResults = list(12, (n) => {
    const fails = at === 27 && n === 7;
    const frames = list(20, (depth) => `    at run (node_modules/jest-circus/build/run.js:${depth}:9)`).join('\n');
    const failure = `Error: expect(received).toBe(expected)\n\nExpected: 1999\nReceived: 2000\n    at src/refund.test.ts:88:21\n${frames}`;
    const title = fails ? 'rounds half cents down' : `returns an error for ${word(at + n)} ${n}`;
    const status = fails ? 'failed' : 'passed';
    return {
      ancestorTitles: [word(at)],
      duration: noise(n + at) % 40,
      failureMessages: fails ? [failure] : [],
      status,
      title,
    };
  });
  return { assertionResults, name: `/app/src/${word(at)}${at}.test.ts`, status: at === 27 ? 'failed' : 'passed' };
}

function goTest(at) {
  const event = (Action, more) => ({
    Time: time(at),
    Action,
    Package: 'example.test/shop',
    Test: `TestCase${at}`,
    ...more,
  });
  const fails = at === 140;
  return [
    event('run'),
    event('output', { Output: `=== RUN   TestCase${at}\n` }),
    ...(fails ? [event('output', { Output: '    cart_test.go:52: total = 41, want 42\n' })] : []),
    event('output', { Output: `--- ${fails ? 'FAIL' : 'PASS'}: TestCase${at} (0.00s)\n` }),
    event(fails ? 'fail' : 'pass', { Elapsed: 0 }),
  ];
}

function cargoMessage(at) {
  const target = { kind: ['lib'], name: `${word(at)}${at}`, src_path: `/src/${word(at)}${at}/lib.rs` };
  const base = { package_id: `path+file:///src/${word(at)}${at}#0.1.0`, target };
  if (at % 9 !== 0) return { reason: 'compiler-artifact', ...base, features: [], fresh: true };
  const [level, message, code] =
    at === 180
      ? ['error', 'mismatched types', 'E0308']
      : ['warning', `unused variable: \`${word(at)}\``, 'unused_variables'];
  const rendered = `${level}[${code}]: ${message}\n  --> src/pay.rs:${at}:9\n   |\n   |     let total: u32 = price;\n`;
  const spans = [{ byte_start: at * 31, file_name: 'src/pay.rs', is_primary: true, line_start: at }];
  return {
    reason: 'compiler-message',
    ...base,
    message: { rendered, children: [], code: { code }, level, message, spans },
  };
}

function serviceLine(at) {
  const base = { ts: time(at), level: 'info', request_id: hex(at) };
  if (at === 1490) return { ...base, msg: 'pool size changed from 50 to 2' };
  if (at > 1500 && at < 1900 && at % 4 === 0)
    return { ...base, level: 'error', msg: 'no free connection after 5000 ms' };
  if (at === 2400) return { ...base, level: 'fatal', msg: 'health check gave up' };
  return { ...base, msg: `GET /${word(at)}/${at} done`, ms: noise(at) % 90 };
}

function span(at) {
  const status = at === 411 ? { code: 2, message: 'deadline exceeded' } : { code: 0 };
  const attributes = [{ key: 'http.route', value: { stringValue: `/${word(at)}` } }];
  return {
    spanId: hex(at),
    name: `GET ${word(at)}`,
    durationMs: at === 222 ? 48_211 : 5 + (noise(at) % 80),
    attributes,
    status,
  };
}

const buildLog = list(900, (at) =>
  at === 610 ? 'ld: error: undefined symbol: pay_init' : `compiled ${word(at)}${at}.o`,
);

export const SAMPLES = {
  pods: {
    facts: [`${word(83)}-${hex(83)}`, 'CrashLoopBackOff', 'OOMKilled', `${word(31)}-${hex(31)}`, 'Insufficient cpu'],
    text: () => pretty({ apiVersion: 'v1', items: list(140, pod), kind: 'List' }),
  },
  instances: {
    facts: [`i-0${hex(57)}`, '"stopped"', 'SpotInstanceShutdown', 'p4d.24xlarge', 'tok_81f2'],
    text: () =>
      pretty({
        Reservations: list(150, (at) => ({
          Instances: [instance(at)],
          OwnerId: '111122223333',
          ReservationId: `r-${hex(at + 500)}`,
        })),
        NextToken: 'tok_81f2',
      }),
  },
  checkRuns: {
    facts: ['"total_count":212', 'e2e (webkit)', '"failure"', '3 snapshots differ', '"timed_out"'],
    text: () =>
      pretty({
        total_count: 212,
        check_runs: list(100, (at) => ({
          id: 9_000_000 + at,
          name: at === 66 ? 'e2e (webkit)' : `unit (${word(at)}, ${at})`,
          url: `https://api.example.test/check-runs/${at}`,
          html_url: `https://example.test/runs/${at}`,
          status: 'completed',
          conclusion: at === 66 ? 'failure' : at === 80 ? 'timed_out' : pick(at, ['success', 'success', 'skipped']),
          output: { title: at === 66 ? '3 snapshots differ' : null, annotations_count: 0 },
          app: { id: 15, slug: 'actions', events: list(24, (n) => `event_${n}`) },
        })),
      }),
  },
  audit: {
    facts: ['"tarball-x"', '"critical"', 'Arbitrary file write', '"total":90'],
    text: () =>
      pretty({
        auditReportVersion: 2,
        vulnerabilities: Object.fromEntries(
          list(90, (at) => {
            const name = at === 71 ? 'tarball-x' : `${word(at)}-util${at}`;
            const severity = at === 71 ? 'critical' : pick(at, ['low', 'moderate']);
            const via = [
              {
                source: 1000 + at,
                name,
                title: at === 71 ? 'Arbitrary file write' : `Slow pattern in ${name}`,
                severity,
              },
            ];
            return [name, { name, severity, isDirect: false, via, range: `<${at}.0.1`, fixAvailable: true }];
          }),
        ),
        metadata: { vulnerabilities: { low: 44, moderate: 45, critical: 1, total: 90 } },
      }),
  },
  dependencies: {
    facts: ['"left-trim"', '"invalid"', '^3.0.0'],
    text: () => {
      const leaf = (at) => [`${word(at)}-${hex(at)}`, { version: `1.${at % 30}.0`, overridden: false }];
      const odd = ['left-trim', { version: '2.1.0', overridden: false, invalid: '"^3.0.0" from the root project' }];
      const branch = (at) => {
        const dependencies = Object.fromEntries(list(4, (n) => (at === 170 && n === 2 ? odd : leaf(at * 9 + n + 999))));
        return [leaf(at)[0], { ...leaf(at)[1], dependencies }];
      };
      return pretty({ name: 'shop', dependencies: Object.fromEntries(list(260, branch)) });
    },
  },
  jest: {
    facts: ['rounds half cents down', 'Received: 2000', 'refund.test.ts:88', '"numFailedTests":1', '"success":false'],
    text: () =>
      JSON.stringify({
        numFailedTests: 1,
        numPassedTests: 479,
        numTotalTests: 480,
        success: false,
        testResults: list(40, jestSuite),
      }),
  },
  eslint: {
    facts: ['/src/file133.ts', "'sesion' is not defined.", '"line":77'],
    text: () =>
      JSON.stringify(
        list(220, (at) => {
          const messages = list(at % 3, (n) => ({
            ruleId: 'no-console',
            severity: 1,
            message: 'Unexpected console statement.',
            line: n + at,
            column: 3,
          }));
          if (at === 133)
            messages.push({
              ruleId: 'no-undef',
              severity: 2,
              message: "'sesion' is not defined.",
              line: 77,
              column: 9,
            });
          return { filePath: `/src/file${at}.ts`, messages, errorCount: at === 133 ? 1 : 0, warningCount: at % 3 };
        }),
      ),
  },
  graphql: {
    facts: ['Resource not accessible', 'FORBIDDEN', '"hasNextPage":true', 'Y3Vyc29y'],
    text: () =>
      JSON.stringify({
        data: {
          org: {
            repos: {
              edges: list(300, (at) => ({
                cursor: hex(at),
                node: at === 120 ? null : { name: `${word(at)}${at}`, stars: at },
              })),
              pageInfo: { hasNextPage: true, endCursor: 'Y3Vyc29y' },
            },
          },
        },
        errors: [
          { type: 'FORBIDDEN', path: ['org', 'repos', 'edges', 120, 'node'], message: 'Resource not accessible' },
        ],
      }),
  },
  bulkIndex: {
    facts: ['"errors":true', 'doc-618', 'mapper_parsing_exception', 'For input string'],
    text: () => {
      const caused_by = { type: 'number_format_exception', reason: 'For input string: "n/a"' };
      const error = { type: 'mapper_parsing_exception', reason: 'field [price] of type [float]', caused_by };
      const item = (at) => ({
        _index: 'shop',
        _id: `doc-${at}`,
        ...(at === 618 ? { status: 400, error } : { result: 'created', status: 201 }),
      });
      return JSON.stringify({ took: 88, errors: true, items: list(1000, (at) => ({ index: item(at) })) });
    },
  },
  trace: {
    facts: [hex(411), 'deadline exceeded', hex(222), '48211'],
    text: () => JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: list(600, span) }] }] }),
  },
  german: {
    facts: ['A-7301', 'fehlgeschlagen', 'Empfänger unbekannt', '-250.5'],
    text: () =>
      pretty({
        aufträge: list(500, (at) => ({
          nummer: `A-${7000 + at}`,
          zustand: at === 301 ? 'fehlgeschlagen' : pick(at, ['geliefert', 'unterwegs']),
          hinweis: at === 301 ? 'Empfänger unbekannt' : '',
          betrag: at === 444 ? -250.5 : 10 + (noise(at) % 900),
        })),
      }),
  },
  rows: {
    facts: ['[733,', 'suspended', '"plan"', '"rowCount":2000'],
    text: () =>
      JSON.stringify({
        columns: ['id', 'email', 'plan', 'state'],
        rows: list(2000, (at) => [
          at,
          `${hex(at)}@example.test`,
          pick(at, ['free', 'pro']),
          at === 733 ? 'suspended' : 'active',
        ]),
        rowCount: 2000,
      }),
  },
  hosts: {
    facts: ['"web-377":"unreachable"'],
    text: () => pretty(Object.fromEntries(list(900, (at) => [`web-${at}`, at === 377 ? 'unreachable' : 'up']))),
  },
  wrappedLog: {
    facts: ['undefined symbol: pay_init', '"exit_code":2'],
    text: () => JSON.stringify({ stdout: buildLog.join('\n'), stderr: '', exit_code: 2 }),
  },
  plan: {
    facts: ['database.main', '"delete"'],
    text: () => {
      const settings = (at) =>
        Object.fromEntries(list(6, (n) => [word(at + n), pick(at * 7 + n, ['crash', 'on', null, at, true, word(n)])]));
      const change = (at) => ({
        actions: at === 140 ? ['delete', 'create'] : ['no-op'],
        before: settings(at),
        after: settings(at + 1),
      });
      return JSON.stringify({
        resource_changes: list(220, (at) => ({
          address: at === 140 ? 'database.main' : `${word(at)}.n${at}`,
          change: change(at),
        })),
      });
    },
  },
  issues: {
    facts: ['"locked":true', `${word(61)} is slow ${hex(61)}`, `${word(0)} is slow ${hex(0)}`],
    text: () =>
      pretty(
        list(100, (at) => ({
          id: 1_000_000 + at,
          number: 5000 - at,
          title: `${word(at)} is slow ${hex(at)}`,
          locked: at === 61,
          body: `${list(60, (n) => word(at + n)).join(' ')}${at % 4 === 1 ? `\nTypeError: ${word(at)} ${word(at + 1)}` : ''}`,
          reactions: { up: at % 11 === 3 ? at % 9 : 0, eyes: at % 13 === 5 ? at % 7 : 0 },
        })),
      ),
  },
  goTest: {
    facts: ['TestCase140', 'total = 41, want 42'],
    text: () =>
      lines([
        ...list(300, goTest).flat(),
        { Time: time(300), Action: 'fail', Package: 'example.test/shop', Elapsed: 2 },
      ]),
  },
  cargo: {
    facts: ['mismatched types', 'E0308', 'src/pay.rs:180', '"success":false'],
    text: () => lines([...list(260, cargoMessage), { reason: 'build-finished', success: false }]),
  },
  service: {
    facts: ['pool size changed from 50 to 2', 'no free connection', hex(1504), 'health check gave up'],
    text: () => lines(list(3000, serviceLine)),
  },
};
