import { statSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { McpServerConfig } from "@covey/contracts";

/** These take a folder as the program to run. */
const RUNNERS = /^(node|python[\d.]*|bun|deno|go|npx|uvx)$/;

/**
 * The folders that end a stdio server's command line, if any do. Servers put their client's roots in place of those,
 * so the workspace as roots would both take them away and open a folder that the user did not name.
 */
export function ownFolders(config: McpServerConfig, cwd: string): string[] | undefined {
  if (config.type !== "stdio") return undefined;
  const { command, args } = config;
  const program = RUNNERS.test(basename(command)) ? args.findIndex((word) => !/^(-|run$)/.test(word)) : -1;
  const folders = args.slice(program + 1).map((word) => (word ? resolve(cwd, config.cwd ?? ".", word) : ""));
  const own = folders.slice(folders.findLastIndex((path) => !isFolder(path)) + 1);
  return own.length > 0 ? own : undefined;
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
