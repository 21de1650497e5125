import fc from "fast-check";
import { expect, test } from "vitest";
import { scratch } from "../../test/scratch.js";
import { resolveSource } from "./resolve-source.js";

test.each([
  ["owner/repo", { kind: "git", url: "https://github.com/owner/repo.git" }],
  ["owner/repo@v2", { kind: "git", ref: "v2" }],
  ["github:owner/repo#main", { kind: "git", url: "https://github.com/owner/repo.git", ref: "main" }],
  ["git@git.example:team/kit.git#v1", { kind: "git", url: "git@git.example:team/kit.git", ref: "v1" }],
  ["git+https://git.example/kit", { kind: "git", url: "https://git.example/kit" }],
  [
    "https://github.com/o/r/tree/dev/plugins/kit",
    { url: "https://github.com/o/r", ref: "dev", subfolder: "plugins/kit" },
  ],
  ["https://files.example/kit.tar.gz?v=1", { kind: "tarball" }],
  ["@scope/kit", { kind: "npm", package: "@scope/kit" }],
  ["@scope/kit@1.2.3", { kind: "npm", package: "@scope/kit", version: "1.2.3" }],
  ["npm:kit@nightly", { kind: "npm", package: "kit", version: "nightly" }],
  [" kit@shop ", { kind: "marketplace", plugin: "kit", marketplace: "shop" }],
  ["local", { kind: "folder" }],
  ["~/there", { kind: "folder" }],
  ["local/.claude-plugin/plugin.json", { kind: "folder" }],
])("%s is understood", async (text, source) => {
  const { paths } = scratch({ "repo/local/.claude-plugin/plugin.json": "", "home/there/x": "" });
  expect(await resolveSource(text, paths)).toMatchObject(source);
});

test.each([
  "",
  "--upload-pack=touch x",
  "ext::sh -c touch% x",
  "git+ext::sh -c x",
  "git+--upload-pack=x",
  "ssh://-oProxyCommand=x/y",
  "https://git.example/kit#--upload-pack=x",
  "npm:--registry=x",
  "npm:kit@../folder",
  "npm:kit@github:owner/repo",
  "./absent",
  "absent.tgz",
  "local/absent",
])("%j is refused before any program sees it", async (text) => {
  await expect(resolveSource(text, scratch({ "repo/local/x": "" }).paths)).rejects.toMatchObject({
    name: "CoveyError",
  });
});

test("whatever is typed, nothing that reaches git or npm is an option or a command", async () => {
  const { paths } = scratch();
  const pieces = fc.constantFrom(
    "-",
    "--x=",
    "ext",
    "::",
    ":",
    "//",
    "/",
    "git+",
    "npm:",
    "github:",
    "file://",
    "ssh://",
    "@",
    "#",
    "a",
    "1",
    " ",
    ".",
    "%",
  );
  const typed = fc.array(pieces, { maxLength: 7 }).map((parts) => parts.join(""));
  await fc.assert(
    fc.asyncProperty(typed, async (text) => {
      const source = await resolveSource(text, paths).catch((error) => void expect(error.name).toBe("CoveyError"));
      if (source?.kind !== "git" && source?.kind !== "npm") return;
      for (const value of Object.values(source)) expect(value ?? "").not.toMatch(/^-|^\w+::/);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
