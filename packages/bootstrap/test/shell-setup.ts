import { chmodSync } from "node:fs";
import { bash } from "@covey/testing";
import { type App, BYPASS, project } from "./app.js";
import type { Content } from "./repository.js";

/** A project whose person has a shell, and a program `tool` in `~/bin`. */
export function withShell(files: Record<string, Content>, shell = "/bin/bash"): App {
  const app = project({ "~/bin/tool": "#!/bin/sh\necho from home\n", ...files });
  chmodSync(app.path("~/bin/tool"), 0o755);
  app.env.SHELL = shell;
  return app;
}

/** What the root is told of each command. */
export async function outputs(app: App, lines: string[], options: Parameters<App["run"]>[1] = {}): Promise<string[]> {
  const model = await app.run({ root: [...lines.map((line) => bash(line)), "ok"] }, { ...BYPASS, ...options });
  return lines.map((_, step) => model.resultsOf("root", step)[0]?.text ?? "");
}
