import { PERMISSION_MODES } from "@covey/contracts";
import { z } from "zod";

const text = z.string("must be text").trim().min(1, "must not be blank");
const flag = z.boolean("must be true or false");
const texts = z.array(text, 'must be a list, such as ["a", "b"]');
const url = z.url({ protocol: /^https?$/, error: "must be an http or https address" });
const amount = z.number("must be a number").min(0, "must not be negative");
const whole = (least: number) => z.int("must be a whole number").min(least, `must be at least ${least}`);
/** Node's timers fire at once past this. */
const duration = (least: number) => whole(least).max(2 ** 31 - 1, "must be at most 2147483647");
const durationOrOff = z.union([duration(0), z.literal([false, "off", null])], "must be milliseconds, or false for off");
const oneOf = <const Choices extends readonly string[]>(choices: Choices) =>
  z.enum(choices, `must be one of ${choices.join(", ")}`);
const group = <Shape extends z.ZodRawShape>(shape: Shape) => z.strictObject(shape, "must be an object").partial();
const mapOf = <Value extends z.ZodType>(value: Value) => z.record(z.string(), value, "must be an object");

const modelLimits = { contextWindow: whole(1), maxOutputTokens: whole(1) };

const provider = group({
  ...modelLimits,
  preset: text,
  api: oneOf(["anthropic", "chat", "responses", "gemini"]),
  baseUrl: url,
  apiKey: z.union([text, z.custom<() => string | Promise<string>>((key) => typeof key === "function")], "must be text"),
  apiKeyEnv: text,
  apiKeyCommand: text,
  apiKeyTtlMs: duration(1),
  apiKeyHeader: text.regex(/^[\w-]+$/, "must be a header's name, such as Authorization"),
  headers: mapOf(z.string("must be text")),
  resource: text,
  deployments: mapOf(text),
  region: text,
  project: text,
  location: text,
  defaultModel: text,
  models: mapOf(group(modelLimits)),
});

const program = group({
  command: text,
  args: z.array(z.string("must be text"), 'must be a list, such as ["a", "b"]'),
  env: mapOf(z.string("must be text")),
  provider: text,
  ownSignIn: flag,
  signInFiles: z.array(
    text.regex(/^~\/(?!(.*\/)?\.\.?(\/|$)).*[^/]$/, "must be a file in the home folder, such as ~/.agent/auth.json"),
    'must be a list, such as ["~/.agent/auth.json"]',
  ),
});

const price = z.strictObject(
  { input: amount, output: amount, cacheRead: amount.optional(), cacheWrite: amount.optional() },
  "must be an object",
);

export const settingsSchema = group({
  $schema: z.string(),
  model: text,
  subagentModel: text,
  modelAliases: mapOf(text),
  providers: mapOf(provider),
  programs: mapOf(program),
  prices: mapOf(price),
  maxBudgetUsd: z.number("must be a number").positive("must be more than 0"),
  maxRepeats: z.union([whole(1), z.literal(false)], "must be a whole number of at least 1, or false for off"),
  maxStopBlocks: z.union([whole(1), z.literal(false)], "must be a whole number of at least 1, or false for off"),
  plugins: mapOf(mapOf(z.unknown())),
  subagents: group({
    maxDepth: whole(0),
    maxTurns: whole(1),
    maxConcurrent: whole(1),
    maxPerSession: whole(0),
    maxPerWorkflow: whole(1),
    checkAttempts: whole(1),
    idleTimeoutMs: duration(1),
    autoBackgroundMs: durationOrOff,
    implicitFork: flag,
    backgroundBashMaxMs: duration(0),
    progressSummaryMs: durationOrOff,
  }),
  permissions: group({
    allow: texts,
    ask: texts,
    deny: texts,
    defaultMode: oneOf(PERMISSION_MODES),
    additionalDirectories: texts,
  }),
  env: mapOf(z.union([z.string(), z.number(), z.boolean()], "must be text")),
  shellSetup: flag,
  sandbox: group({ writable: texts, readable: texts }),
  worktrees: group({ setup: text, check: text }),
  keepRunning: z.boolean(),
  checkpoints: z.union(
    [flag, group({ maxFileBytes: whole(1), maxStoreBytes: whole(1), maxAgeDays: whole(1) })],
    "must be false for off, or an object with whole numbers for maxFileBytes, maxStoreBytes and maxAgeDays",
  ),
  memory: group({ enabled: flag, use: flag }),
  webSearch: z.strictObject(
    { backend: oneOf(["brave", "searxng", "tavily"]), url: url.optional(), apiKeyEnv: text.optional() },
    "must be an object",
  ),
  store: group({ url: text, urlEnv: text, schema: text, maxConnections: whole(1), timeoutMs: duration(100) }).refine(
    ({ url, urlEnv }) => (url === undefined) !== (urlEnv === undefined),
    "must have either url or urlEnv",
  ),
  remote: group({
    address: text,
    queue: text,
    namespace: text,
    waitSeconds: whole(1).max(86_400, "must be at most 86400"),
    keyEnv: text,
    codec: text,
    storageUrlEnv: text,
    env: texts,
  }),
  hooks: mapOf(z.unknown()),
  mcpServers: mapOf(z.unknown()),
});

/** What a `settings.json` holds. From code, a provider's `apiKey` may also be a function. */
export type SettingsInput = z.input<typeof settingsSchema>;
