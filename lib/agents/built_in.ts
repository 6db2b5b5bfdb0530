import type { NamingProvider } from "../store/namings.ts";

/** How an agent is started. `{prompt}` stands for the text. */
export interface AgentRecipe {
  command: string[];
  /** Added to pass a first prompt. Without them, the prompt is typed. */
  prompt?: string[];
  /** Added to run a prompt to its end. Built-in ones allow edits, and widen nothing else. */
  oneShot?: string[];
  /** Absent where the agent's tools cannot be switched off. */
  naming?: NamingProvider;
}

const words = (line: string): string[] => line.split(" ");

export const BUILT_IN_AGENTS: Readonly<Record<string, AgentRecipe>> = {
  claude: {
    command: ["claude"],
    prompt: words("-- {prompt}"),
    oneShot: words("-p --permission-mode acceptEdits -- {prompt}"),
    naming: {
      // `--tools ""` alone would leave the tools of the user's MCP servers.
      command: [
        ...["claude", "-p", "--tools", ""],
        ...words("--strict-mcp-config --no-session-persistence -- {prompt}"),
      ],
    },
  },
  codex: {
    command: ["codex"],
    prompt: words("-- {prompt}"),
    oneShot: words("exec --sandbox workspace-write -- {prompt}"),
    naming: {
      command: [
        ...words("codex exec --skip-git-repo-check --ephemeral --ignore-user-config"),
        ...["shell_tool", "apps", "plugins", "multi_agent"]
          .flatMap((feature) => ["-c", `features.${feature}=false`]),
        ...words('-c web_search="disabled" --sandbox read-only -- {prompt}'),
      ],
      // With no environment to run in, it offers no tool that reaches files.
      env: { CODEX_EXEC_SERVER_URL: "none" },
    },
  },
  cursor: {
    command: ["cursor-agent"],
    prompt: words("-- {prompt}"),
    oneShot: words("-p --trust -- {prompt}"),
  },
  opencode: {
    command: ["opencode"],
    prompt: words("--prompt {prompt}"),
    oneShot: words("run {prompt}"),
    naming: {
      command: words("opencode run {prompt}"),
      env: { OPENCODE_PERMISSION: '{"*":"deny"}' },
    },
  },
  gemini: {
    command: ["gemini"],
    prompt: words("--prompt-interactive {prompt}"),
    oneShot: words("--approval-mode auto_edit --prompt {prompt}"),
    naming: {
      command: words("gemini --policy no-tools.toml -p {prompt}"),
      env: { GEMINI_CLI_TRUST_WORKSPACE: "true" },
      files: { "no-tools.toml": '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n' },
    },
  },
  copilot: {
    command: ["copilot"],
    prompt: words("--interactive {prompt}"),
    oneShot: words("--allow-tool=write --prompt {prompt}"),
    naming: {
      // An allow-list that names no real tool. Some versions read an empty one as "all".
      command: words("copilot --available-tools=none --disable-builtin-mcps --silent -p {prompt}"),
    },
  },
  qwen: {
    command: ["qwen"],
    prompt: words("--prompt-interactive {prompt}"),
    oneShot: words("--approval-mode auto-edit --prompt {prompt}"),
    naming: { command: words("qwen --max-tool-calls 0 -p {prompt}") },
  },
  amp: {
    command: ["amp"],
    oneShot: words("--execute {prompt}"),
    naming: {
      command: words("amp --settings-file no-tools.json -x {prompt}"),
      files: { "no-tools.json": '{ "amp.tools.disable": ["*"] }\n' },
    },
  },
  aider: {
    command: ["aider"],
    oneShot: words("--message {prompt}"),
    naming: {
      command: [
        ...words("aider --chat-mode ask --dry-run --no-git --no-detect-urls"),
        ...words("--no-suggest-shell-commands --no-pretty -m {prompt}"),
      ],
    },
  },
};
