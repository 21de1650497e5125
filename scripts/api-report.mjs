// Compares each built package's public declarations and doc comments with its page in api/. With --write, writes the pages.

import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { referenceOf } from "./api-report/reference.mjs";
import { ROOT, workspacePackages } from "./pack/workspace.mjs";

const { write } = parseArgs({ options: { write: { type: "boolean" } } }).values;
const folder = join(ROOT, "api");

const reports = new Map();
for (const workspace of workspacePackages()) reports.set(`${workspace.id}.md`, await referenceOf(workspace));
reports.set("README.md", index());

function index() {
  const rows = workspacePackages().map(
    ({ id, manifest }) => `| [\`${manifest.name}\`](${id}.md) | ${manifest.description} |`,
  );
  return `# API reference

\`npm run api:update\` writes these pages from the source and its doc comments.

- For an app, start with [\`createCovey\`](bootstrap.md#createcovey), [\`Covey\`](contracts.md#covey) and [\`Session\`](contracts.md#session).
- For a plugin, start with [\`Plugin\`](contracts.md#plugin), [\`Tool\`](contracts.md#tool), [\`Host\`](contracts.md#host) and [\`Agent\`](contracts.md#agent).

| package | its job |
| --- | --- |
${rows.join("\n")}
`;
}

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
  if (changed.length === 0) console.log(`The API of all ${reports.size - 1} packages is as reported.`);
  else console.error("If the change is meant, run `npm run api:update`, and describe it with `npm run changeset`.");
  process.exitCode = changed.length > 0 ? 1 : 0;
}
