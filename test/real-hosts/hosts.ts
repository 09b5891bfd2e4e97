// How each real host is pinned, pointed at the scripted model and started, and what its tools are called.
const MODEL = 'http://127.0.0.1:8399';
const platform = `linux-${process.arch}`;

export const hosts = {
  claude: {
    pinned: ['@anthropic-ai/claude-code', '2.1.358'],
    program: `@anthropic-ai/claude-code-${platform}/claude`,
    env: {
      ANTHROPIC_BASE_URL: MODEL,
      ANTHROPIC_API_KEY: 'dummy',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
      DISABLE_TELEMETRY: '1',
    },
    home: () => ({}),
    model: 'claude-sonnet-4-5',
    reportsCost: true,
    session: ['-p', '--permission-mode', 'acceptEdits', '--allowedTools', 'mcp__owl'],
    allowAll: ['--allowedTools', 'Bash,Write'],
    read: (file_path) => ({ tool: 'Read', input: { file_path } }),
    write: (file_path, content) => ({ tool: 'Write', input: { file_path, content } }),
    shell: (command) => ({ tool: 'Bash', input: { command } }),
    mcp: (name, input) => ({ tool: `mcp__owl__${name}`, input }),
  },

  codex: {
    pinned: ['@openai/codex', '0.177.4'],
    program: '@openai/codex/bin/codex.js',
    env: { MOCK_KEY: 'dummy' },
    home: (root) => ({
      '.codex/config.toml': `model = "gpt-5.5"
model_provider = "mock"
web_search = "disabled"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false }
model_providers.mock = { name = "mock", base_url = "${MODEL}/v1", env_key = "MOCK_KEY", wire_api = "responses" }
projects.${JSON.stringify(root)}.trust_level = "trusted"
`,
    }),
    model: 'gpt-5.5',
    // A person reviews the hooks with /hooks, which has no headless form.
    session: ['exec', '--dangerously-bypass-hook-trust', '-'],
    allowAll: ['--dangerously-bypass-approvals-and-sandbox'],
    read: (path) => ({ tool: 'exec_command', input: { cmd: `cat ${path}` } }),
    write: (path, text) => ({
      tool: 'apply_patch',
      input: `*** Begin Patch\n*** Add File: ${path}\n${text.trimEnd().replace(/^/gm, '+')}\n*** End Patch\n`,
    }),
    shell: (cmd) => ({ tool: 'exec_command', input: { cmd } }),
    mcp: (tool, input) => ({ namespace: 'mcp__owl', tool, input }),
  },

  gemini: {
    pinned: ['@google/gemini-cli', '0.72.0'],
    program: '@google/gemini-cli/bundle/gemini.js',
    env: { GOOGLE_GEMINI_BASE_URL: MODEL, GEMINI_API_KEY: 'dummy', GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    home: () => ({
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
      }),
    }),
    model: 'gemini-2.5-pro',
    session: ['--model', 'gemini-2.5-pro', '--approval-mode', 'yolo'],
    allowAll: ['--approval-mode', 'yolo'],
    read: (file_path) => ({ tool: 'read_file', input: { file_path } }),
    write: (file_path, content) => ({ tool: 'write_file', input: { file_path, content } }),
    shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
    mcp: (name, input) => ({ tool: `mcp_owl_${name}`, input }),
  },

  opencode: {
    pinned: ['opencode-ai', '1.19.5'],
    program: `opencode-${platform}/bin/opencode`,
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      npm_config_offline: 'true',
    },
    home: () => ({
      '.config/opencode/opencode.json': JSON.stringify({
        model: 'mock/m',
        enabled_providers: ['mock'],
        provider: {
          mock: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${MODEL}/v1`, apiKey: 'dummy' },
            models: { m: {}, priced: { cost: { input: 3, output: 15 } } },
          },
        },
      }),
    }),
    model: 'mock/priced',
    reportsCost: true,
    session: ['run', '--title', 'test'],
    allowAll: ['--agent', 'build'],
    lenient: {
      '.opencode/opencode.json': JSON.stringify({
        permission: { edit: 'allow', bash: 'allow', '*': 'allow' },
        agent: { build: { permission: { '*': 'allow' } } },
      }),
    },
    read: (filePath) => ({ tool: 'read', input: { filePath } }),
    write: (filePath, content) => ({ tool: 'write', input: { filePath, content } }),
    shell: (command) => ({ tool: 'bash', input: { command, description: 'Run it' } }),
    mcp: (name, input) => ({ tool: `owl_${name}`, input }),
  },

  copilot: {
    pinned: ['@github/copilot', '1.0.102'],
    program: `@github/copilot-${platform}/copilot`,
    env: {
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_PROVIDER_BASE_URL: `${MODEL}/v1`,
      COPILOT_PROVIDER_API_KEY: 'dummy',
      COPILOT_MODEL: 'mock',
    },
    home: (root) => ({ '.copilot/config.json': JSON.stringify({ trustedFolders: [root] }) }),
    model: 'scripted',
    session: ['--allow-all-tools'],
    allowAll: ['--allow-all-tools'],
    read: (path) => ({ tool: 'view', input: { path } }),
    write: (path, file_text) => ({ tool: 'create', input: { path, file_text } }),
    shell: (command) => ({ tool: 'bash', input: { command, description: 'Run it' } }),
    mcp: (name, input) => ({ tool: `owl-${name}`, input }),
  },
};
