import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join, resolve } from "node:path";
import { CoveyError, codeOf, messageOf } from "@covey/contracts";
import type { Cli } from "../cli.js";
import { VERSION } from "../version.js";

/** Fit for an npm package, a plugin, and the start of a tool's name. */
const LEGAL_NAME = /^(?=.{1,40}$)[a-z][a-z\d]*(?:-[a-z\d]+)*$/;

/** All that Covey reads in a plugin's folder, so that `npm pack` ships whichever of them the author adds. */
const PARTS = [".covey-plugin", ".mcp.json", "agents", "commands", "skills", "hooks", "workflows", "bin"];

type Files = Map<string, string | Uint8Array>;

/** Writes a working plugin, with a test, into the folder `target`, after which it is named. */
export function createPlugin(cli: Cli, target: string, { json }: { json?: boolean }): void {
  const folder = resolve(cli.cwd, target);
  const name = basename(folder);
  if (!LEGAL_NAME.test(name)) {
    const rule = "Use up to 40 lower-case letters, digits and single hyphens, starting with a letter, as in my-tools.";
    throw new CoveyError(`${JSON.stringify(name)} cannot be a new plugin's name. ${rule}`, { code: "usage" });
  }
  const files = pluginFiles(name);
  writeAll(folder, files);

  if (json) cli.printJson({ name, path: folder, files: [...files.keys()].sort() }, 2);
  else {
    const steps = [`cd ${quoted(target)}`, "npm install && npm test", `${cli.name} plugin install .`];
    cli.print(`Wrote the plugin ${name} to ${folder}. Next:\n${steps.map((step) => `  ${step}`).join("\n")}`);
  }
}

function pluginFiles(name: string): Files {
  const root = dirname(createRequire(import.meta.url).resolve("@covey/cli/package.json"));
  const [templates, kit] = [join(root, "templates/plugin"), join(root, "bundle/plugin-kit")];
  const files: Files = new Map();
  for (const path of readdirSync(templates, { recursive: true, encoding: "utf8" })) {
    if (!statSync(join(templates, path)).isFile()) continue;
    const text = readFileSync(join(templates, path), "utf8");
    // npm leaves a .gitignore out of a package, so the template goes without its dot.
    files.set(
      path === "gitignore" ? ".gitignore" : path,
      text.replaceAll("my-plugin", name).replaceAll("my_plugin", name.replaceAll("-", "_")),
    );
  }
  const tarballs = readdirSync(kit).sort();
  for (const tarball of tarballs) files.set(`vendor/${tarball}`, readFileSync(join(kit, tarball)));
  return files.set("package.json", `${JSON.stringify(packageJson(name, tarballs), null, 2)}\n`);
}

function packageJson(name: string, tarballs: readonly string[]): object {
  const packageIn = (tarball: string): string => `@covey/${tarball.split("-")[1]}`;
  return {
    name,
    version: "0.1.0",
    type: "module",
    exports: "./index.js",
    files: [...PARTS, "markdown", "lib", "scripts", "*.js", "!**/*.test.js"],
    scripts: { test: "node --test" },
    // As an optional peer, it is never fetched from a registry.
    peerDependencies: { "@covey/contracts": `>=${VERSION}` },
    peerDependenciesMeta: { "@covey/contracts": { optional: true } },
    devDependencies: Object.fromEntries(tarballs.map((tarball) => [packageIn(tarball), `file:vendor/${tarball}`])),
  };
}

/** All the files or none, and never over what is there. */
function writeAll(folder: string, files: Files): void {
  if (holdsAnything(folder)) throw new CoveyError(`${folder} exists and is not empty. Choose another name.`);
  const written: string[] = [];
  try {
    for (const [path, content] of files) {
      const file = join(folder, path);
      const made = mkdirSync(dirname(file), { recursive: true });
      written.push(made ?? file);
      writeFileSync(file, content);
    }
  } catch (error) {
    for (const path of written) rmSync(path, { recursive: true, force: true });
    throw new CoveyError(`The plugin could not be written to ${folder}: ${messageOf(error)}`, { cause: error });
  }
}

/** A repository that was just made counts as empty. */
function holdsAnything(folder: string): boolean {
  try {
    return readdirSync(folder).some((name) => name !== ".git");
  } catch (error) {
    if (codeOf(error) === "ENOENT") return false;
    throw new CoveyError(`${folder} cannot be the plugin's folder (${codeOf(error)}). Choose another name.`);
  }
}

function quoted(path: string): string {
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}
