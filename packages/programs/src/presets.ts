// How each well-known program is made to ask, to use the proxy, and to leave the project's hooks and servers alone.
import type { ModelApi } from "@covey/contracts";
import type { PresetName, Program } from "@covey/internal";

export interface Terms {
  /** The model's id, unless the program is to choose. */
  model: string | undefined;
  provider: string;
  /** The tops of its worktree and of the project. */
  roots: readonly string[];
  /** Absent with its own sign-in. */
  proxy?: { address: string; api: ModelApi; key: string; contextWindow: number; maxOutputTokens: number };
}

export interface Preset {
  /** Absent for one that works with any, and must then be given a model. */
  provider?: string;
  apis: readonly ModelApi[];
  /** The mode in which it asks, unless it always does. */
  askingMode?: string;
  /** Whether it remembers a turn that was cancelled. Gemini CLI forgets it, task and all. */
  keepsCancelledTurn: boolean;
  signInFiles: string[];
  /** Files are by their paths in its home. */
  setUp(terms: Terms): { env: Record<string, string | undefined>; files?: Record<string, string> };
}

/** The proxy may hold a call for long: in a queue, or until a usage limit resets. */
const PATIENCE_MS = 2 ** 31 - 1;

/** Sent to every program, since an entry in settings may start Claude Code under any name. Others ignore it. */
export function sessionMeta(hasNetwork: boolean): Record<string, unknown> {
  // It gets none that starts agents, waits for a person or outlasts its answer.
  const tools = ["Bash", "Read", "Edit", "Write", "Glob", "Grep", "NotebookEdit"];
  const web = hasNetwork ? ["WebFetch", "WebSearch"] : [];
  return {
    claudeCode: { options: { settingSources: [], strictMcpConfig: true, tools: [...tools, ...web], title: "Covey" } },
  };
}

const PRESETS: Record<PresetName, Preset> = {
  claude: {
    provider: "anthropic",
    apis: ["anthropic"],
    askingMode: "default",
    keepsCancelledTurn: true,
    signInFiles: ["~/.claude/.credentials.json"],
    setUp: ({ model, provider }) => ({
      env: {
        ANTHROPIC_MODEL: model,
        // Another provider may not have the small model that it would use for chores.
        ANTHROPIC_DEFAULT_HAIKU_MODEL: provider === "anthropic" ? undefined : model,
        API_TIMEOUT_MS: String(PATIENCE_MS),
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
        // Its process ends with its answer, and what ran in the background with it.
        CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
      },
    }),
  },

  codex: {
    provider: "openai",
    apis: ["responses", "chat"],
    askingMode: "read-only",
    keepsCancelledTurn: true,
    signInFiles: ["~/.codex/auth.json"],
    setUp({ model, proxy, roots }) {
      const config = toml({
        "": {
          model,
          model_provider: proxy && "covey",
          check_for_update_on_startup: false,
          web_search: proxy && "disabled",
        },
        features: {
          multi_agent: false,
          plugins: false,
          apps: false,
          hooks: false,
          goals: false,
          image_generation: false,
        },
        agents: { enabled: false },
        analytics: { enabled: false },
        "model_providers.covey": proxy && {
          name: "Covey",
          base_url: `${proxy.address}/v1`,
          wire_api: "responses",
          env_key: "OPENAI_API_KEY",
          stream_idle_timeout_ms: PATIENCE_MS,
        },
        // Its adapter trusts any folder of which nothing is said, and then loads the folder's own settings.
        ...Object.fromEntries(roots.map((root) => [`projects.${JSON.stringify(root)}`, { trust_level: "untrusted" }])),
      });
      return { env: { NO_BROWSER: "1" }, files: { ".codex/config.toml": config } };
    },
  },

  gemini: {
    provider: "gemini",
    apis: ["gemini"],
    askingMode: "default",
    keepsCancelledTurn: false,
    signInFiles: ["~/.gemini/oauth_creds.json", "~/.gemini/google_accounts.json"],
    setUp({ model, proxy }) {
      const settings = {
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        // In a folder that it does not trust, it loads none of the project's settings, hooks and servers.
        security: {
          auth: { selectedType: proxy ? "gemini-api-key" : "oauth-personal" },
          folderTrust: { enabled: true },
        },
        experimental: { enableAgents: false },
        tools: { exclude: ["enter_plan_mode", "invoke_agent", ...(proxy ? ["google_web_search", "web_fetch"] : [])] },
      };
      return {
        env: {
          GEMINI_MODEL: model,
          GEMINI_CLI_NO_RELAUNCH: "true",
          GEMINI_CLI_TRUST_WORKSPACE: "false",
          NO_BROWSER: "1",
        },
        files: { ".gemini/settings.json": JSON.stringify(settings) },
      };
    },
  },

  opencode: {
    apis: ["anthropic", "chat", "responses", "gemini"],
    keepsCancelledTurn: true,
    signInFiles: ["~/.local/share/opencode/auth.json"],
    setUp({ model, provider, proxy }) {
      const name = model && `${proxy ? "covey" : provider}/${model}`;
      const config = {
        model: name,
        permission: {
          edit: "ask",
          bash: "ask",
          webfetch: proxy ? "deny" : "ask",
          external_directory: "ask",
          task: "deny",
        },
        share: "disabled",
        snapshot: false,
        formatter: false,
        lsp: false,
        agent: { title: { disable: true } },
        ...(proxy && model && { enabled_providers: ["covey"], provider: { covey: openCodeProvider(proxy, model) } }),
      };
      const off = [
        "AUTOUPDATE",
        "MODELS_FETCH",
        "LSP_DOWNLOAD",
        "PROJECT_CONFIG",
        ...(proxy ? ["DEFAULT_PLUGINS"] : []),
      ];
      const switches = Object.fromEntries(off.map((what) => [`OPENCODE_DISABLE_${what}`, "1"]));
      return { env: { ...switches, OPENCODE_PURE: "1", OPENCODE_CONFIG_CONTENT: JSON.stringify(config) } };
    },
  },
};

export function presetOf({ name }: Pick<Program, "name">): Preset | undefined {
  return new Map(Object.entries(PRESETS)).get(name);
}

const AI_SDK_PACKAGES = { anthropic: "anthropic", chat: "openai-compatible", responses: "openai", gemini: "google" };

function openCodeProvider(proxy: NonNullable<Terms["proxy"]>, model: string): object {
  const baseURL = proxy.address + (proxy.api === "gemini" ? "/v1beta" : "/v1");
  return {
    npm: `@ai-sdk/${AI_SDK_PACKAGES[proxy.api]}`,
    options: { baseURL, apiKey: proxy.key, timeout: false },
    models: { [model]: { limit: { context: proxy.contextWindow, output: proxy.maxOutputTokens } } },
  };
}

/** JSON's strings, numbers and booleans are TOML's too. */
function toml(tables: Record<string, Record<string, string | number | boolean | undefined> | undefined>): string {
  const lines = Object.entries(tables).flatMap(([name, values]) => {
    const given = Object.entries(values ?? {}).filter(([, value]) => value !== undefined);
    return [
      ...(name && values ? [`[${name}]`] : []),
      ...given.map(([key, value]) => `${key} = ${JSON.stringify(value)}`),
    ];
  });
  return `${lines.join("\n")}\n`;
}
