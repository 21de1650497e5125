import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export function readJson(path) {
  return JSON.parse(readFileSync(path, "utf8"));
}

/** The package in `packages/<id>`. */
export function workspacePackage(id) {
  const folder = join(ROOT, "packages", id);
  return { id, folder, manifest: readJson(join(folder, "package.json")) };
}

/** Those that are released. */
export function workspacePackages() {
  const ids = readdirSync(join(ROOT, "packages")).sort();
  const all = ids.filter((id) => existsSync(join(ROOT, "packages", id, "package.json"))).map(workspacePackage);
  return all.filter(({ manifest }) => !manifest.private);
}

/** Calls `use` with an empty folder outside the checkout, and removes it afterwards. */
export async function withScratch(use) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "covey-")));
  try {
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Gives a program's output. If it fails, the error holds all that it printed. */
export function run(program, args, options = {}) {
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    cwd: ROOT,
    encoding: "utf8",
    maxBuffer: 1 << 26,
    ...options,
  });
  if (status !== 0) throw new Error(`${[program, ...args].join(" ")} failed:\n${error?.message ?? stdout + stderr}`);
  return stdout;
}

/** The environment less what a calling npm put there about its own install, which a nested one would obey. */
export function withoutNpmState(env) {
  const isState = (name) => /^npm_config_(global|global_prefix|local_prefix|prefix|location|force|omit)$/i.test(name);
  return Object.fromEntries(Object.entries(env).filter(([name]) => !isState(name)));
}
