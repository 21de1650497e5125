// Tests read source, but a process that a test starts can only load built files. A test file that names `../dist/` or
// `../bin/`, itself or through a helper in a `test` folder, has its package built first, so no build can be stale.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL(".", import.meta.url));
const BUILT_FILE = /\.\.\/(dist|bin)\//;
const RELATIVE_IMPORT = /from "(\.[^"]+)\.js"/g;

export function usesBuild(file, seen = new Set()) {
  if (seen.has(file) || !existsSync(file)) return false;
  seen.add(file);
  const text = readFileSync(file, "utf8");
  const helpers = [...text.matchAll(RELATIVE_IMPORT)]
    .map(([, path]) => resolve(dirname(file), `${path}.ts`))
    .filter((path) => path.slice(ROOT.length).includes("/test/"));
  return BUILT_FILE.test(text) || helpers.some((helper) => usesBuild(helper, seen));
}

/** Such as `packages/cli` or `examples`. */
function packageOf(file) {
  const folder = dirname(file);
  return existsSync(join(folder, "package.json")) ? folder : packageOf(folder);
}

/** The folders of the packages that the one in `folder` names, for its tests too. */
function siblingsOf(folder) {
  const { name, dependencies, devDependencies } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const names = Object.keys({ ...dependencies, ...devDependencies }).filter((each) => each.startsWith("@covey/"));
  // The command loads that optional package by name, without depending on it.
  if (name === "@covey/cli") names.push("@covey/temporal");
  return names.map((each) => join(ROOT, "packages", basename(each)));
}

function run(tool, args, cwd) {
  const options = { cwd, encoding: "utf8", maxBuffer: 1 << 26 };
  const { status, stdout, stderr, error } = spawnSync(join(ROOT, "node_modules/.bin", tool), args, options);
  if (status !== 0) throw new Error(`The build failed:\n${error?.message ?? stdout + stderr}`);
}

/** One run of the compiler that checks no types takes a third of the time of `npm run build`. */
function buildFor(tests) {
  const folders = [...new Set(tests.filter((test) => usesBuild(test)).map(packageOf))];
  if (folders.length === 0) return;
  try {
    run("tsc", ["-b", "--noCheck", ...new Set([...folders.flatMap(siblingsOf), ...folders])], ROOT);
    for (const folder of folders) if (existsSync(join(folder, "tsdown.config.js"))) run("tsdown", [], folder);
  } catch (error) {
    // Watch mode goes on to run the tests, which must not find the last good build.
    for (const folder of folders)
      for (const output of ["dist", "bundle"]) rmSync(join(folder, output), { recursive: true, force: true });
    throw error;
  }
}

/** Vitest's global set-up. */
export default function setup(project) {
  const { vitest } = project;
  buildFor(vitest.state.getPaths());
  if (!vitest.config.watch) return;

  project.onTestsRerun((specifications) => {
    try {
      buildFor(specifications.map(({ moduleId }) => moduleId));
    } catch (error) {
      vitest.logger.error(error.message);
    }
  });
  // These tests do not import the source that they check, so vitest would not run them again when it changes.
  vitest.vite.watcher.on("change", (file) => {
    if (file.includes(".test.")) return;
    for (const test of vitest.state.getPaths())
      if (file.startsWith(`${packageOf(test)}/src/`) && usesBuild(test)) vitest.watcher.onFileChange(test);
  });
}
