// The home and the repository of a kill run, and the flags that only its first process is given.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Dice } from "../ports/random.js";

/** The second of each pair is given a small window. */
const MODELS = [
  ["anthropic/claude-sonnet-4-5", "anthropic/claude-haiku-4-5"],
  ["openai/gpt-4.1", "openai/gpt-4.1-mini"],
  ["openai/gpt-5", "openai/gpt-5-mini"],
] as const;

export const WINDOW = 40_000;
export const CHAPTERS = ["one.txt", "two.txt", "three.txt", "four.txt"];
/** Dollars for a million tokens of input, cached or not. Output is free. */
export const PRICE = 10;
export const CAP_USD = 0.05;
export const HOOK_LOG = "hook.log";

export function git(folder: string, ...args: string[]): string {
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  const env = { PATH: process.env.PATH, HOME: folder, GIT_CONFIG_NOSYSTEM: "1" };
  return execFileSync("git", [...identity, ...args], {
    cwd: join(folder, "project"),
    env,
    encoding: "utf8",
    stdio: "pipe",
  });
}

/** Gives the flags. */
export function prepareProject(folder: string, dice: Dice): string[] {
  const [model, small] = dice.pick<readonly [string, string]>(MODELS);
  const [provider = "", smallId = ""] = small.split("/");
  const price = { input: PRICE, output: 0 };
  const guard = `call=$(cat); printf '%s\\n' "$call" >> "$HOME/${HOOK_LOG}"; case "$call" in *hooked-1*) exit 2;; esac`;
  const files = {
    ".covey/settings.json": {
      model,
      subagents: { maxDepth: 2, maxConcurrent: dice.pick([1, 2, 32]) },
      prices: { [model]: price, [small]: price },
      providers: { [provider]: { models: { [smallId]: { contextWindow: WINDOW } } } },
    },
    "guard/.claude-plugin/plugin.json": { name: "guard" },
    "guard/hooks/hooks.json": {
      hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: guard }] }] },
    },
    ...Object.fromEntries(CHAPTERS.map((name) => [`project/${name}`, `${"and so on ".repeat(20)}\n`.repeat(200)])),
  };
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === "string" ? content : JSON.stringify(content));
  }
  git(folder, "init", "-q");
  git(folder, "add", "-A");
  git(folder, "commit", "-qm", "start");

  const profile = { description: "Plays a part", prompt: "Play your part." };
  const outputSchema = { type: "object", properties: { answer: { type: "string" } }, required: ["answer"] };
  const agents = {
    typed: { ...profile, outputSchema },
    spender: { ...profile, tools: ["Glob"], maxBudgetUsd: CAP_USD },
    reader: { ...profile, tools: ["Read", "TodoWrite"], model: small },
  };
  return [
    ...["--permission-mode", "bypassPermissions", "--max-budget-usd", "100"],
    ...["--agents", JSON.stringify(agents), "--plugin-dir", join(folder, "guard")],
    ...["--disallowedTools", "Bash(echo denied-1:*)"],
  ];
}
