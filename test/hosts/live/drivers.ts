// How each real host is configured, started and asked for a tool. A driver writes only what a user would have.
import { spawn } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { put } from '../../support/files.ts';
import { anthropicMessages, geminiContent, openaiChat, openaiResponses } from './model.ts';

const claudeCode = {
  package: '@anthropic-ai/claude-code@2.1.358',
  program: 'claude',
  api: anthropicMessages,
  cutsImageResults: true,
  subagentHasMcp: true,
  configure({ home, project, serverArgs }) {
    const permissions = { allow: ['Bash', 'Read', 'mcp__logs'], deny: ['Bash(touch:*)'] };
    put(join(home, '.claude/settings.json'), { permissions });
    const mcpServers = { logs: { command: 'node', args: serverArgs, alwaysLoad: true } };
    put(join(home, '.claude.json'), { mcpServers, projects: { [project]: { hasTrustDialogAccepted: true } } });
    const agent = ['---', 'name: runner', 'description: Runs', 'tools: Bash, mcp__logs__fetch', '---', 'Run.'];
    put(join(home, '.claude/agents/runner.md'), agent.join('\n'));
  },
  launch: (url) => ({
    args: ['-p', 'Go.', '--permission-mode', 'default', '--allowedTools', 'Grep'],
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'none', CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
  }),
  shell: (command) => ({ tool: 'Bash', args: { command } }),
  read: (file) => ({ tool: 'Read', args: { file_path: file } }),
  mcp: (server, tool, args) => ({ tool: `mcp__${server}__${tool}`, args }),
  grep: (path) => ({ tool: 'Grep', args: { pattern: 'unit', path, output_mode: 'content', head_limit: 0 } }),
  subagent: {
    tool: 'Agent',
    args: { subagent_type: 'runner', description: 'Look', prompt: 'Look.', run_in_background: false },
  },
};

const codex = {
  package: '@openai/codex@0.177.3',
  program: 'codex',
  api: openaiResponses,
  installFlags: ['--codex-direct-tools'],
  cutsBeforeHooks: true,
  configure({ home, project, serverArgs }) {
    // A model that Codex knows, and runs in code mode. A made-up name would hide that mode.
    const lines = [
      'model = "gpt-6.2-sol"',
      '[features.code_mode]',
      'direct_only_tool_namespaces = ["mcp__logs"]',
      '[mcp_servers.logs]',
      'command = "node"',
      `args = ${JSON.stringify(serverArgs)}`,
      'required = true',
      `[projects.${JSON.stringify(project)}]`,
      'trust_level = "trusted"',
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
  script: {
    tool: 'exec',
    script: 'text((await tools.exec_command({ cmd: "./build medium 3", login: false })).output)',
  },
  scriptNote: /last call: .*code mode/,
};

/** OpenCode, and Kilo, which is made from it. */
const openCodeLike = ({ name, plugins, ...own }) => ({
  program: name,
  api: openaiChat,
  // The host stops reading when the process exits. So a long output waits until the host's saved copy has all of it.
  printing: `start=$(mktemp); cat "$1.out"
    [ "$(wc -c < "$1.out")" -le 51200 ] || for try in $(seq 200); do
      find "$HOME/.local/share/${name}/tool-output" -type f -newer "$start" \\
        -exec cmp -s "$1.out" {} ';' -print 2>/dev/null | grep -q . && break
      sleep 0.1
    done`,
  configure({ home, project, serverArgs }) {
    const folder = join(home, '.config', name);
    const options = { baseURL: '{env:MODEL_URL}/v1', apiKey: 'none' };
    put(join(folder, `${name}.json`), {
      model: 'mock/scripted',
      provider: {
        mock: {
          npm: '@ai-sdk/openai-compatible',
          options,
          models: { scripted: { limit: { context: 128_000, output: 16_000 } } },
        },
      },
      permission: { bash: { '*': 'allow', 'touch *': 'deny' } },
      mcp: { logs: { type: 'local', command: ['node', ...serverArgs] } },
    });
    // Unless its plugin package looks installed, the host waits for a network to fetch it from.
    const manifest = { dependencies: { [plugins]: '*' } };
    for (const plugged of [folder, join(project, `.${name}`)]) {
      put(join(plugged, 'package.json'), manifest);
      put(join(plugged, 'package-lock.json'), { packages: { '': manifest } });
      put(join(plugged, 'node_modules/.present'), '');
    }
  },
  shell: (command) => ({ tool: 'bash', args: { command, description: 'A step' } }),
  read: (file) => ({ tool: 'read', args: { filePath: file } }),
  mcp: (server, tool, args) => ({ tool: `${server}_${tool}`, args }),
  subagent: { tool: 'task', args: { subagent_type: 'explore', description: 'Look', prompt: 'Look.' } },
  ...own,
});

const opencode = openCodeLike({
  name: 'opencode',
  package: 'opencode-ai@1.19.5',
  plugins: '@opencode-ai/plugin',
  script: { tool: 'execute', args: { code: 'return await tools.logs.fetch({ name: "medium.out" })' } },
  scriptEnv: { OPENCODE_EXPERIMENTAL_CODE_MODE: '1' },
  scriptNote: /last call: .*a script reads/,
  launch: (url) => ({
    args: ['run', 'Go.'],
    env: { MODEL_URL: url, OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_DISABLE_AUTOUPDATE: '1' },
  }),
});

const kilo = openCodeLike({
  name: 'kilo',
  package: '@kilocode/cli@7.7.7',
  plugins: '@kilocode/plugin',
  leavesSubagentsAlone: true,
  // All that its `explore` may run is a few reading programs, so a log comes from one of those.
  subagentCommand: (name, status) => `cat ${name}.out${status ? ' missing.out' : ''}`,
  launch: (url) => ({
    args: ['run', '--auto', 'Go.'],
    env: { MODEL_URL: url, KILO_DISABLE_MODELS_FETCH: '1', KILO_DISABLE_AUTOUPDATE: '1' },
  }),
});

const pi = {
  package: '@earendil-works/pi-coding-agent@1.10.0',
  program: 'pi',
  needsNewNode: true,
  hasNoPermissions: true,
  shortensErrors: true,
  // It has no subagents of its own. Extensions make them by starting it with fewer tools.
  limitingArgs: ['--tools', 'bash'],
  trustArgs: ['--approve'],
  script: { tool: 'codemode', args: { code: 'return (await tools.bash({ command: "./build medium 0" })).output' } },
  scriptArgs: ['--tools', 'bash,codemode'],
  api: openaiChat,
  configure({ home, serverArgs }) {
    const logs = { command: 'node', args: serverArgs, exposure: 'direct' };
    put(join(home, '.pi/agent/mcp.json'), { mcpServers: { logs } });
  },
  launch(url, home) {
    const mock = {
      baseUrl: `${url}/v1`,
      api: 'openai-completions',
      apiKey: 'none',
      models: [{ id: 'scripted', input: ['text', 'image'] }],
    };
    put(join(home, '.pi/agent/models.json'), { providers: { mock } });
    return { args: ['--provider', 'mock', '--model', 'scripted', '-p', 'Go.'], env: { PI_OFFLINE: '1' } };
  },
  shell: (command) => ({ tool: 'bash', args: { command } }),
  read: (path) => ({ tool: 'read', args: { path } }),
  mcp: (server, tool, args) => ({ tool: `mcp__${server}__${tool}`, args }),
};

const copilot = {
  package: '@github/copilot@1.0.102',
  program: 'copilot',
  trustEnv: { GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS: 'true', GITHUB_COPILOT_PROMPT_MODE_WORKSPACE_MCP: 'true' },
  api: openaiChat,
  configure({ home, serverArgs }) {
    const logs = { type: 'local', command: 'node', args: serverArgs, tools: ['*'] };
    put(join(home, '.copilot/mcp-config.json'), { mcpServers: { logs } });
  },
  launch: (url) => ({
    args: ['-p', 'Go.', '--allow-all-tools', '--allow-all-paths', '--deny-tool', 'shell(touch)'],
    env: { COPILOT_OFFLINE: 'true', COPILOT_PROVIDER_BASE_URL: `${url}/v1`, COPILOT_MODEL: 'gpt-4.1' },
  }),
  shell: (command) => ({ tool: 'bash', args: { command, description: 'A step' } }),
  read: (path) => ({ tool: 'view', args: { path } }),
  mcp: (server, tool, args) => ({ tool: `${server}-${tool}`, args }),
  subagent: {
    tool: 'task',
    args: { agent_type: 'explore', name: 'look', description: 'Look', prompt: 'Look.', mode: 'sync' },
  },
};

const gemini = {
  package: '@google/gemini-cli@0.72.0',
  program: 'gemini',
  api: geminiContent,
  hidesCompaction: true,
  leavesSubagentsAlone: true,
  subagentHasMcp: true,
  configure({ home, project, serverArgs }) {
    put(join(home, '.gemini/settings.json'), {
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      mcpServers: { logs: { command: 'node', args: serverArgs, trust: true } },
    });
    put(join(home, '.gemini/trustedFolders.json'), { [project]: 'TRUST_FOLDER' });
    // Not the mode that approves everything: our tail call must need no approval.
    const rule = (lines) => `[[rule]]\ntoolName = "run_shell_command"\n${lines.join('\n')}\n`;
    const rules = [
      ['decision = "allow"', 'priority = 100'],
      ['commandPrefix = "touch"', 'decision = "deny"', 'priority = 200'],
    ];
    put(join(home, '.gemini/policies/shell.toml'), rules.map(rule).join(''));
    const agent = [
      '---',
      'name: runner',
      'description: Runs',
      'tools: [run_shell_command, mcp_logs_fetch]',
      '---',
      'Run.',
    ];
    put(join(home, '.gemini/agents/runner.md'), agent.join('\n'));
  },
  launch: (url) => ({
    args: ['-m', 'gemini-2.5-pro', '-p', 'Go.'],
    env: { GEMINI_API_KEY: 'none', GOOGLE_GEMINI_BASE_URL: url },
  }),
  shell: (command) => ({ tool: 'run_shell_command', args: { command } }),
  read: (file) => ({ tool: 'read_file', args: { file_path: file } }),
  mcp: (server, tool, args) => ({ tool: `mcp_${server}_${tool}`, args }),
  subagent: { tool: 'invoke_agent', args: { agent_name: 'runner', prompt: 'Look.' } },
  endOfSubagent: { tool: 'complete_task', args: { result: 'Done.' } },
};

export const drivers = { 'claude-code': claudeCode, codex, opencode, kilo, pi, copilot, gemini };
