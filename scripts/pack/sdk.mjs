import { join } from "node:path";
import { siblingsOf, stage } from "./library.mjs";
import { readJson, workspacePackage } from "./workspace.mjs";

/**
 * Lays out the SDK with the other packages inside it, where its own files find them and no package manager looks.
 * It declares their third-party dependencies, so that an app and Covey share one zod.
 */
export function stageSdk(sdk, to) {
  const dependencies = {};
  for (const id of siblingsOf(sdk.manifest)) {
    const folder = join(to, "dist/node_modules/@covey", id);
    stage(workspacePackage(id), folder);
    for (const [name, range] of Object.entries(readJson(join(folder, "package.json")).dependencies)) {
      // Only one version is installed, and with two ranges that is the one which fits both.
      dependencies[name] = [...new Set([...(dependencies[name]?.split(" ") ?? []), range])].join(" ");
    }
  }
  stage({ ...sdk, manifest: { ...sdk.manifest, dependencies } }, to);
}
