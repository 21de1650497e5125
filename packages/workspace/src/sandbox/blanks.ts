// Git gives up on a tracked file that it cannot read. An empty one will do, if no diff shows what it used to hold.
import { createHash } from "node:crypto";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { below, isWithin } from "@covey/internal";
import type { Environment } from "../environment.js";

export interface Blanks {
  /** No command may write to it. */
  folder: string;
  emptyFile: string;
  env: Environment;
}

/** Undefined if nothing is hidden in a repository among `roots`. */
export function blanksFor(
  hidden: readonly string[],
  roots: readonly string[],
  env: Environment,
  makeFolder: () => string,
): Blanks | undefined {
  const repositories = roots.filter((root) => existsSync(join(root, ".git")));
  const names = repositories.flatMap((root) =>
    hidden.filter((path) => path !== root && isWithin(path, root)).map((path) => below(path, root)),
  );
  if (names.length === 0) return undefined;
  const patterns = names.map((name) => `/${name.replace(/[\\*?[]/g, "\\$&")}`).flatMap((path) => [path, `${path}/**`]);
  const text = patterns.map((pattern) => `${JSON.stringify(pattern)} -diff\n`).join("");
  const folder = makeFolder();
  const keep = (name: string, content: string): string => {
    const path = join(folder, name);
    if (!existsSync(path)) writeFileSync(path, content);
    return path;
  };
  const index = Number(env.GIT_CONFIG_COUNT) || 0;
  const settings = {
    GIT_CONFIG_COUNT: String(index + 1),
    [`GIT_CONFIG_KEY_${index}`]: "core.attributesFile",
    [`GIT_CONFIG_VALUE_${index}`]: keep(createHash("sha256").update(text).digest("hex"), text),
  };
  return { folder, emptyFile: keep("empty", ""), env: settings };
}
