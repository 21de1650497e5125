// Compares each built package's public declarations with its report in api/. With --write, writes the reports.

import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { declarationsOf } from "./pack/declarations.mjs";
import { ROOT, workspacePackages } from "./pack/workspace.mjs";

const { write } = parseArgs({ options: { write: { type: "boolean" } } }).values;
const folder = join(ROOT, "api");

/** Without comments or the names of source files, so that only a change of the API changes it. */
async function reportOf(workspace) {
  const declarations = (await declarationsOf(workspace))
    .replace(/[ \t]*\/\*\*.*?\*\//gs, "")
    .replace(/^\/\/#(end)?region.*$/gm, "")
    .replace(/^export \{ (.*) \};$/gm, (_, names) => `export {\n  ${names.replaceAll(", ", ",\n  ")},\n};`)
    .replace(/\n\s*\n/g, "\n")
    .trim();
  const heading = `# ${workspace.manifest.name}\n\nIts public API, as written by \`npm run api:update\`.`;
  return `${heading}\n\n\`\`\`ts\n${declarations}\n\`\`\`\n`;
}

const reports = new Map();
for (const workspace of workspacePackages()) reports.set(`${workspace.id}.md`, await reportOf(workspace));

if (write) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (const [name, report] of reports) writeFileSync(join(folder, name), report);
} else {
  const saved = (name) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8") : undefined);
  const names = new Set([...reports.keys(), ...(existsSync(folder) ? readdirSync(folder) : [])]);
  const changed = [...names].filter((name) => saved(name) !== reports.get(name));
  for (const name of changed) {
    const input = reports.get(name) ?? "";
    const before = saved(name) === undefined ? "/dev/null" : `api/${name}`;
    console.error(`api/${name} is out of date:`);
    console.error(spawnSync("git", ["diff", "--no-index", before, "-"], { cwd: ROOT, input, encoding: "utf8" }).stdout);
  }
  if (changed.length === 0) console.log(`The API of all ${reports.size} packages is as reported.`);
  else console.error("If the change is meant, run `npm run api:update`, and describe it with `npm run changeset`.");
  process.exitCode = changed.length > 0 ? 1 : 0;
}
