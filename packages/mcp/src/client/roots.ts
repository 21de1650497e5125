import { statSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { McpServerConfig } from "@covey/contracts";
import type { TransportOptions } from "./transport.js";

/** These take a folder as the program to run. */
const RUNNERS = /^(node|python[\d.]*|bun|deno|go|npx|uvx)$/;

/**
 * The folders that end a stdio server's command line, if any do. Servers put their client's roots in place of those,
 * so the workspace as roots would both take them away and open a folder that the user did not name.
 */
export function ownFolders(
  config: McpServerConfig,
  { cwd, env }: Pick<TransportOptions, "cwd" | "env">,
): string[] | undefined {
  if (config.type !== "stdio") return undefined;
  const { command, args } = config;
  const home = config.env.HOME ?? env.HOME ?? "~";
  const program = RUNNERS.test(basename(command)) ? args.findIndex((word) => !/^(-|run$)/.test(word)) : -1;
  const folders: string[] = [];
  for (const word of args.slice(program + 1).reverse()) {
    const path = resolve(
      cwd,
      config.cwd ?? ".",
      word.replace(/^~(?=\/|$)/, () => home),
    );
    const kind = kindOf(path);
    // A switch, or a folder that is missing today, does not end the list.
    if (word && kind === "folder") folders.unshift(path);
    else if (!word.startsWith("-") && (kind || !/^[/~.]/.test(word))) break;
  }
  return folders.length > 0 ? folders : undefined;
}

function kindOf(path: string): "folder" | "file" | undefined {
  try {
    return statSync(path).isDirectory() ? "folder" : "file";
  } catch {
    return undefined;
  }
}
