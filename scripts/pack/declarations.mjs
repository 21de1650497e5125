import { readFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { build } from "tsdown";
import { withScratch } from "./workspace.mjs";

/**
 * The declarations that a built package's entry reaches, as one text.
 * Those of another package are taken in if `takesIn` says so, and imported otherwise.
 */
export function declarationsOf({ folder }, takesIn = () => false) {
  const isImported = (id) => !id.startsWith(".") && !isAbsolute(id) && !takesIn(id);
  return withScratch(async (outDir) => {
    await build({
      config: false,
      cwd: folder,
      entry: { index: "dist/index.d.ts" },
      outDir,
      tsconfig: false,
      fixedExtension: false,
      logLevel: "error",
      dts: { dtsInput: true, emitDtsOnly: true, sourcemap: false, tsconfig: false },
      deps: { neverBundle: isImported, alwaysBundle: takesIn, onlyBundle: false },
    });
    return readFileSync(join(outDir, "index.d.ts"), "utf8");
  });
}
