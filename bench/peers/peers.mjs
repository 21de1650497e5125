// Other frameworks, as contestants in the fan-out. Each uses its own mechanism for sub-agents: see `adapters/`.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { call } from "../../packages/testing/dist/index.js";
import { here } from "../measure.mjs";

const VERSIONS = JSON.parse(readFileSync(here("peers/versions.json"), "utf8"));
const MANIFEST = JSON.stringify({ private: true, dependencies: VERSIONS });
/** Outside the repository, so that no peer becomes a dependency of it. Other versions get another folder. */
const FOLDER = join(
  process.env.XDG_CACHE_HOME || join(homedir(), ".cache"),
  `covey-peers-${createHash("sha256").update(MANIFEST).digest("hex").slice(0, 12)}`,
);
const NO_TELEMETRY = {
  DO_NOT_TRACK: "1",
  OPENAI_AGENTS_DISABLE_TRACING: "1",
  LANGSMITH_TRACING: "false",
  MASTRA_TELEMETRY_DISABLED: "1",
};

/** For each: its title, its main package, and the call by which its root delegates a prompt. */
const ADAPTERS = {
  "ai-sdk": ["AI SDK", "ai", (prompt) => call("Agent", { prompt })],
  "openai-agents": ["OpenAI Agents", "@openai/agents", (input) => call("Agent", { input })],
  "pi-durable": ["pi-durable", "@earendil-works/pi-durable", (prompt) => call("Agent", { prompt })],
  deepagents: ["deepagents", "deepagents", (description) => call("task", { description, subagent_type: "worker" })],
  mastra: ["Mastra", "@mastra/core", (prompt) => call("agent-worker", { prompt })],
};

export const PEERS = Object.fromEntries(
  Object.entries(ADAPTERS).map(([name, [title, main, delegate]]) => [
    name,
    {
      title: `${title} ${VERSIONS[main]}`,
      args: (task) => [join(FOLDER, "adapters", `${name}.mjs`), task],
      env: NO_TELEMETRY,
      delegate,
    },
  ]),
);

export function installPeers() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major < 22 || (major === 22 && minor < 19)) throw new Error("The peers need Node 22.19 or later.");
  mkdirSync(FOLDER, { recursive: true });
  cpSync(here("peers/adapters"), join(FOLDER, "adapters"), { recursive: true });
  const installed = join(FOLDER, "installed");
  if (existsSync(installed)) return;
  console.error(`Installing the peers in ${FOLDER}`);
  writeFileSync(join(FOLDER, "package.json"), MANIFEST);
  const flags = ["--prefix", FOLDER, "--ignore-scripts", "--no-audit", "--no-fund"];
  execFileSync("npm", ["install", ...flags], { cwd: FOLDER, stdio: ["ignore", 2, 2] });
  writeFileSync(installed, "");
}
