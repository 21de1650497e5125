import { cpSync, realpathSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { declarationsOf } from "./declarations.mjs";
import { stage } from "./library.mjs";
import { workspacePackage } from "./workspace.mjs";

/** These hold a binary for each platform, so they cannot be bundled. */
const NATIVE = ["@vscode/ripgrep", "libsql"];

/** Lays out the command so that it needs no other Covey package, whether it is run or imported. */
export async function stageCommand(cli, to) {
  const dependencies = Object.fromEntries(NATIVE.map((name) => [name, cli.manifest.dependencies[name]]));
  stage({ ...cli, manifest: { ...cli.manifest, dependencies } }, to);

  const takesIn = (id) => id.startsWith("@covey/") && id !== "@covey/contracts";
  writeFileSync(join(to, "bundle/index.d.ts"), await declarationsOf(cli, takesIn));

  // Those declarations import these two, and `covey plugin install` copies them into plugins.
  const contracts = workspacePackage("contracts");
  stage(contracts, join(to, "bundle/node_modules/@covey/contracts"));
  const zod = realpathSync(join(contracts.folder, "node_modules/zod"));
  cpSync(zod, join(to, "bundle/node_modules/zod"), {
    recursive: true,
    filter: (path) => relative(zod, path) !== "src",
  });
}
