// How each real host is configured, started and asked for a tool. A driver writes only what a user would have.
import { spawn } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { put } from '../../support/files.ts';
import { anthropicMessages, openaiChat, openaiResponses } from './model.ts';

const claudeCode = {
  package: '@anthropic-ai/claude-code@2.1.358',
  program: 'claude',
  api: anthropicMessages,
  configure({ home, server }) {
    const permissions = { allow: ['Bash', 'Read', 'mcp__logs'], deny: ['Bash(touch:*)'] };
    put(join(home, '.claude/settings.json'), { permissions });
    put(join(home, '.claude.json'), { mcpServers: { logs: { command: 'node', args: [server], alwaysLoad: true } } });
  },
  launch: (url) => ({
    args: ['-p', 'Go.', '--permission-mode', 'default'],
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'none', CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
  }),
  shell: (command) => ({ tool: 'Bash', args: { command } }),
  read: (file) => ({ tool: 'Read', args: { file_path: file } }),
  mcp: (server, tool, args) => ({ tool: `mcp__${server}__${tool}`, args }),
};

const codex = {
  package: '@openai/codex@0.177.3',
  program: 'codex',
  api: openaiResponses,
  installFlags: ['--codex-direct-tools'],
  cutsBeforeHooks: true,
  configure({ home, server }) {
    // A model that Codex knows, and runs in code mode. A made-up name would hide that mode.
    const lines = [
      'model = "gpt-6.2-sol"',
      '[features.code_mode]',
      'direct_only_tool_namespaces = ["mcp__logs"]',
      '[mcp_servers.logs]',
      'command = "node"',
      `args = [${JSON.stringify(server)}]`,
      'required = true',
    ];
    put(join(home, '.codex/config.toml'), `${lines.join('\n')}\n`);
    put(join(home, '.codex/rules/default.rules'), 'prefix_rule(pattern=["touch"], decision="forbidden")\n');
  },
  /** Stands in for the user at /hooks: records the hash that Codex itself reports for each hook. */
  async approve({ home, project, program, env }) {
    const child = spawn(program, ['app-server'], {
      env,
      cwd: project,
      stdio: ['pipe', 'pipe', 'ignore'],
      timeout: 60_000,
    });
    const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
    send({ id: 'hello', method: 'initialize', params: { clientInfo: { name: 'test', version: '0' } } });
    for await (const line of createInterface(child.stdout)) {
      const { id, result } = JSON.parse(line);
      if (id === 'hello') send({ id: 'list', method: 'hooks/list', params: { cwds: [project] } });
      if (id !== 'list') continue;
      const config = join(home, '.codex/config.toml');
      for (const { key, currentHash } of result.data[0].hooks) {
        const record = `\n[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`;
        if (!readFileSync(config, 'utf8').includes(record)) appendFileSync(config, record);
      }
      child.stdin.end();
    }
  },
  launch: (url) => ({
    args: [
      ...['exec', '--sandbox', 'danger-full-access', '--skip-git-repo-check', '-c', 'model_provider="mock"'],
      ...['-c', `model_providers.mock={name="mock",base_url="${url}/v1",wire_api="responses"}`, 'Go.'],
    ],
  }),
  shell: (cmd) => ({ tool: 'exec_command', args: { cmd, login: false } }),
  read: (file) => codex.shell(`cat ${JSON.stringify(file)}`),
  mcp: (server, tool, args) => ({ namespace: `mcp__${server}`, tool, args }),
  script: (cmd) => ({
    tool: 'exec',
    script: `text((await tools.exec_command(${JSON.stringify({ cmd, login: false })})).output)`,
  }),
};

const opencode = {
  package: 'opencode-ai@1.19.5',
  program: 'opencode',
  api: openaiChat,
  configure({ home, server }) {
    const folder = join(home, '.config/opencode');
    const options = { baseURL: '{env:MODEL_URL}/v1', apiKey: 'none' };
    put(join(folder, 'opencode.json'), {
      model: 'mock/scripted',
      provider: { mock: { npm: '@ai-sdk/openai-compatible', options, models: { scripted: {} } } },
      permission: { bash: { '*': 'allow', 'touch *': 'deny' } },
      mcp: { logs: { type: 'local', command: ['node', server] } },
    });
    // Unless its plugin package looks installed, the host waits for a network to fetch it from.
    const manifest = { dependencies: { '@opencode-ai/plugin': '*' } };
    put(join(folder, 'package.json'), manifest);
    put(join(folder, 'package-lock.json'), { packages: { '': manifest } });
    put(join(folder, 'node_modules/.present'), '');
  },
  launch: (url) => ({
    args: ['run', 'Go.'],
    env: { MODEL_URL: url, OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_DISABLE_AUTOUPDATE: '1' },
  }),
  shell: (command) => ({ tool: 'bash', args: { command, description: 'A step' } }),
  read: (file) => ({ tool: 'read', args: { filePath: file } }),
  mcp: (server, tool, args) => ({ tool: `${server}_${tool}`, args }),
};

export const drivers = { 'claude-code': claudeCode, codex, opencode };
