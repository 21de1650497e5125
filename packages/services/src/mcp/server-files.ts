// Adds and removes MCP servers in the files where people keep them.

import { chmodSync, lstatSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { CoveyError, type Paths } from "@covey/contracts";
import { isRecord, isWithin } from "@covey/internal";
import { editJsonFile, readJsonOrNothing } from "../files/edit-json.js";
import type { JsonObject } from "../files/json-file.js";
import { hasProject, ignoreInGit, projectFile } from "../import/project-files.js";

/** `local`: this person, in this project. `project`: everyone who has the repository. `user`: this person, everywhere. */
export type McpScope = "local" | "project" | "user";

const SCOPES: readonly McpScope[] = ["local", "project", "user"];
const LOCAL_FILE = "settings.local.json";

/** Gives the file. A server of that name in it is never replaced. */
export async function addMcpServer(paths: Paths, scope: McpScope, name: string, server: object): Promise<string> {
  const path = fileOf(paths, scope);
  if (scope === "local" && hasProject(paths)) ignoreInGit(paths, LOCAL_FILE);
  const add = (content: JsonObject) => {
    const { at, servers } = serversIn(content, scope, path);
    if (Object.hasOwn(servers, name))
      throw new CoveyError(`${path} has an MCP server "${name}" already. Remove it first, or choose another name.`);
    // A server's headers and environment often hold keys.
    const holdsKeys = scope !== "project" && ["env", "headers", "oauth"].some((key) => key in server);
    if (holdsKeys && lstatSync(path, { throwIfNoEntry: false })) chmodSync(path, 0o600);
    return { at: [...at, name], value: server };
  };
  await editJsonFile(path, add, scope === "project" ? 0o666 : 0o600);
  return path;
}

/** Gives the file that had it, if one did. With no scope, the name must be in only one. */
export async function removeMcpServer(paths: Paths, name: string, scope?: McpScope): Promise<string | undefined> {
  const holders = new Map<string, McpScope>();
  for (const each of scope ? [scope] : SCOPES) {
    const path = fileOf(paths, each);
    if (Object.hasOwn(serversIn(await readJsonOrNothing(path), each, path).servers, name)) holders.set(path, each);
  }
  if (holders.size > 1) {
    const scopes = [...holders.values()].join(" and ");
    throw new CoveyError(`"${name}" is in the scopes ${scopes}. Name one with --scope.`, { code: "usage" });
  }
  for (const [path, held] of holders) {
    const remove = (content: JsonObject) => ({ at: [...serversIn(content, held, path).at, name], value: undefined });
    await editJsonFile(path, remove, 0o600);
  }
  return [...holders.keys()][0];
}

function fileOf(paths: Paths, scope: McpScope): string {
  if (scope === "project") return sharedFile(paths);
  const isUsers = scope === "user" || !hasProject(paths);
  return isUsers ? join(paths.coveyHome, "settings.json") : projectFile(paths, LOCAL_FILE);
}

function sharedFile({ projectRoot }: Paths): string {
  const path = join(projectRoot, ".mcp.json");
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  if (isLink && !isWithin(realpathSync(path), projectRoot))
    throw new CoveyError(`${path} links outside the project, so nothing is written there.`);
  return path;
}

/** A `.mcp.json` may be a bare map. */
function serversIn(content: JsonObject, scope: McpScope, path: string): { at: string[]; servers: JsonObject } {
  const isBare = scope === "project" && !content.mcpServers && Object.keys(content).some((key) => key !== "$schema");
  const servers = isBare ? content : (content.mcpServers ?? {});
  if (!isRecord(servers)) throw new CoveyError(`mcpServers in ${path} must map names to servers.`);
  return { at: isBare ? [] : ["mcpServers"], servers };
}
