import { cpSync, realpathSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { declarationsOf } from "./declarations.mjs";
import { stage } from "./library.mjs";
import { ROOT, readJson, workspacePackage } from "./workspace.mjs";

/** Lays out the command so that it needs no other Covey package, whether it is run or imported. */
export async function stageCommand(cli, to) {
  // An install from git takes the root's dependencies, so that is where those that cannot be bundled are listed.
  const { dependencies } = readJson(join(ROOT, "package.json"));
  for (const [name, range] of Object.entries(dependencies)) {
    if (cli.manifest.dependencies[name] !== range) throw new Error(`The root and cli differ on the range of ${name}.`);
  }
  stage({ ...cli, manifest: { ...cli.manifest, dependencies } }, to);

  const takesIn = (id) => id.startsWith("@covey/") && id !== "@covey/contracts";
  writeFileSync(join(to, "bundle/index.d.ts"), await declarationsOf(cli, takesIn));

  // Those declarations import these two, and `covey plugin install` lends them to plugins.
  const contracts = workspacePackage("contracts");
  stage(contracts, join(to, "bundle/node_modules/@covey/contracts"));
  const zod = realpathSync(join(contracts.folder, "node_modules/zod"));
  cpSync(zod, join(to, "bundle/node_modules/zod"), {
    recursive: true,
    filter: (path) => relative(zod, path) !== "src",
  });
}
