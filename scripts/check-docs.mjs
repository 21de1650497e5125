// Checks the docs' links, and compiles each TypeScript and JavaScript block of the README and the reference, by itself,
// against the built packages. The guides' code is run instead, by check-guides.mjs.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { brokenLinks } from "./check-docs/links.mjs";
import { ROOT, readJson, withScratch, workspacePackages } from "./pack/workspace.mjs";

const BLOCK = /^( *)```(ts|typescript|js|javascript)\b.*\n([\s\S]*?)^\1```/gm;

/** A block may use these two without making them. */
const GIVEN = `declare const covey: import("@covey/contracts").Covey;
declare const session: import("@covey/contracts").Session;
`;

const compilerOptions = {
  target: "es2023",
  module: "nodenext",
  moduleDetection: "force",
  types: ["node"],
  strict: true,
  checkJs: true,
  skipLibCheck: true,
  noEmit: true,
};

/** Blank lines go before each block's code, so that the compiler's line numbers are the page's. */
function blocksIn(page) {
  const text = readFileSync(join(ROOT, page), "utf8");
  return [...text.matchAll(BLOCK)].map(({ 2: language, 3: code, index }) => {
    const line = text.slice(0, index).split("\n").length;
    return { file: `${page}.${line}.${language.startsWith("t") ? "ts" : "js"}`, code: "\n".repeat(line) + code };
  });
}

/** A block may import Covey's packages, and whatever one of them or the root depends on. */
function linkPackages(modules) {
  const links = new Map();
  for (const { folder, manifest } of [
    ...workspacePackages(),
    { folder: ROOT, manifest: readJson(join(ROOT, "package.json")) },
  ]) {
    for (const name of Object.keys({ ...manifest.dependencies, ...manifest.devDependencies })) {
      links.set(name, join(folder, "node_modules", name));
    }
    links.set(manifest.name, folder);
  }
  for (const [name, target] of links) {
    mkdirSync(dirname(join(modules, name)), { recursive: true });
    symlinkSync(target, join(modules, name));
  }
}

const pages = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)];
const blocks = pages.filter((page) => page.endsWith(".md") && existsSync(join(ROOT, page))).flatMap(blocksIn);

const broken = brokenLinks();
console.log(broken.length === 0 ? "Every link leads somewhere." : broken.join("\n"));

await withScratch((cwd) => {
  linkPackages(join(cwd, "node_modules"));
  mkdirSync(join(cwd, "docs"));
  for (const { file, code } of blocks) writeFileSync(join(cwd, file), code);
  writeFileSync(join(cwd, "given.d.ts"), GIVEN);
  writeFileSync(join(cwd, "package.json"), '{ "type": "module" }');
  writeFileSync(join(cwd, "tsconfig.json"), JSON.stringify({ compilerOptions }));

  const tsc = join(ROOT, "node_modules/.bin/tsc");
  const { status, stdout, stderr, error } = spawnSync(tsc, ["--pretty", "false"], { cwd, encoding: "utf8" });
  if (status === 0) console.log(`All ${blocks.length} code blocks compile.`);
  else console.error(error?.message ?? (stdout + stderr).replace(/\.md\.\d+\.[jt]s\((\d+),\d+\)/g, ".md:$1"));
  process.exitCode = status === 0 && broken.length === 0 ? 0 : 1;
});
