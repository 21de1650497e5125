// @covey/internal is never a tarball. Each package gets a copy inside its own dist/, and imports it by a relative path.
// No manifest then names it, so no package manager can look for it on a registry, where it would be a stranger's.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { workspacePackage } from "./workspace.mjs";

export const INTERNAL = "@covey/internal";

/** The name in `from "…"`, `import "…"` and `import("…")`, as tsc writes them. */
const SPECIFIER = /(?<=\b(?:from |import |import\()")[^"\n]+(?=")/g;

/**
 * Copies the helpers that the staged package in `folder` imports, with their declarations.
 * Returns the third-party dependencies of those helpers, which the package must now declare.
 */
export function bundleInternal(folder) {
  const internal = workspacePackage("internal");
  const [dist, copy] = [join(folder, "dist"), join(folder, "dist/_internal")];
  const dependencies = {};

  function copyModule(file) {
    if (existsSync(join(copy, file))) return;
    for (const name of [file, file.replace(/\.js$/, ".d.ts")]) {
      const text = readFileSync(join(internal.folder, "dist", name), "utf8");
      mkdirSync(dirname(join(copy, name)), { recursive: true });
      writeFileSync(join(copy, name), text);
      for (const [specifier] of text.matchAll(SPECIFIER)) {
        const imported = /^(?:@[^/]+\/)?[^/]+/.exec(specifier)?.[0];
        const range = internal.manifest.dependencies[imported];
        if (specifier.startsWith(".")) copyModule(join(dirname(name), specifier));
        // @covey/contracts is already a peer of every package.
        else if (range && !imported.startsWith("@covey/")) dependencies[imported] = range;
      }
    }
  }

  function pathToCopy(specifier, importer) {
    const entry = internal.manifest.exports[`.${specifier.slice(INTERNAL.length)}`];
    if (!entry) throw new Error(`${importer} imports ${specifier}, which ${INTERNAL} does not export.`);
    const file = relative("dist", entry.default);
    copyModule(file);
    return relative(dirname(importer), join(copy, file)).replace(/^(?!\.)/, "./");
  }

  for (const name of readdirSync(dist, { recursive: true }).filter((each) => /\.(?:js|d\.ts)$/.test(each))) {
    const path = join(dist, name);
    const rewrite = (specifier) => (specifier.startsWith(INTERNAL) ? pathToCopy(specifier, path) : specifier);
    writeFileSync(path, readFileSync(path, "utf8").replace(SPECIFIER, rewrite));
  }
  return dependencies;
}
