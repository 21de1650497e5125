import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { pack, siblingsOf } from "./library.mjs";
import { readJson, workspacePackage } from "./workspace.mjs";

/** A bundler plugin: writes the tarballs that `covey plugin new` gives a plugin to build and test with. */
export function pluginKit() {
  return {
    name: "plugin-kit",
    async writeBundle({ dir }) {
      for (const id of ["testing", ...siblingsOf(workspacePackage("testing").manifest)]) {
        await pack(workspacePackage(id), join(dir, "plugin-kit"));
      }
    },
  };
}

/**
 * A bundler plugin: copies each WebAssembly file that a module finds with `locate("package/name.wasm")` into the bundle.
 * A package that the same module finds with `locate("package")`, for a thread to import, is copied too.
 */
export function wasmFiles() {
  const call = /locate\("([^".][^"]*)"\)/g;
  return {
    name: "wasm-files",
    transform: {
      filter: { code: '.wasm")' },
      handler(code, id) {
        return code.replace(call, (_, name) => {
          const path = createRequire(id).resolve(name);
          const copy = (from, fileName) => this.emitFile({ type: "asset", fileName, source: readFileSync(from) });
          if (name.endsWith(".wasm")) {
            copy(path, basename(name));
            return `locate("./${basename(name)}")`;
          }
          for (const file of readdirSync(dirname(path)).filter((each) => each.endsWith(".js")))
            copy(join(dirname(path), file), `${name}/${file}`);
          return `locate("./${name}/${basename(path)}")`;
        });
      },
    },
  };
}

/** A bundler plugin: writes the licence of each package whose code the bundle holds. */
export function licences() {
  return {
    name: "licences",
    generateBundle() {
      const folderOf = (id) => /^[^\0].*\/node_modules\/(?:@[^/]+\/)?[^/]+/.exec(id)?.[0] ?? [];
      const notices = [...new Set([...this.getModuleIds()].flatMap(folderOf))].map(noticeOf).sort();
      this.emitFile({ type: "asset", fileName: "LICENSES.txt", source: notices.join(`\n\n${"-".repeat(80)}\n\n`) });
    },
  };
}

function noticeOf(folder) {
  const { name, version, license = "see below" } = readJson(join(folder, "package.json"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}
