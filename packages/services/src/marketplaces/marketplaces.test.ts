import { expect, test } from "vitest";
import { type Files, plugin, profile, scratch } from "../../test/scratch.js";
import {
  addMarketplace,
  installPlugin,
  listMarketplaces,
  removeMarketplace,
  removePlugin,
  updateMarketplace,
  validatePlugin,
} from "../index.js";

const shop = (plugins: unknown[], more: object = {}): Files => ({
  ".claude-plugin/marketplace.json": { name: "shop", plugins, ...more },
});
const under = (folder: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));

test("a marketplace in git is added, updated and removed, and its plugins follow only when told", async () => {
  const s = scratch();
  const first = s.commit("shop", { ...shop([{ name: "kit", source: "./kit" }]), ...under("kit", plugin("kit")) });
  await addMarketplace(`file://${s.path("shop")}`, s);
  expect((await installPlugin("kit@shop", s)).plugin.pin).toBe(first);
  const second = s.commit("shop", under("kit", plugin("kit", "2.0.0")));
  expect((await updateMarketplace("shop", s)).marketplace).toMatchObject({ pin: second, plugins: [{ name: "kit" }] });
  expect(await s.installed()).toEqual(["kit 1.0.0"]);
  await s.update("kit");
  s.commit("shop", { ".claude-plugin/marketplace.json": "{" });
  await expect(updateMarketplace("shop", s)).rejects.toThrow(/not valid JSON/);
  expect((await listMarketplaces(s.home)).marketplaces).toMatchObject([{ pin: second }]);
  expect(await removeMarketplace("shop", s.home)).toEqual(["kit"]);
  expect(await s.installed()).toEqual(["kit 2.0.0"]);
  await expect(s.update("kit")).rejects.toThrow(/No marketplace is called "shop"/);
  await expect(removePlugin("kit@other", s.home)).rejects.toThrow(/No installed plugin/);
  expect(await removePlugin("kit@shop", s.home)).toBe("kit");
});

test("a folder is read where it lies, and is not deleted with its marketplace", async () => {
  const s = scratch();
  await addMarketplace(s.write(shop([]), "shop"), s);
  s.write({ ...shop([{ name: "kit", source: "./kit" }]), ...under("kit", plugin("kit")) }, "shop");
  expect((await installPlugin("kit", s)).plugin.source).toMatchObject({ marketplace: "shop" });
  await expect(addMarketplace(s.write(shop([]), "rival"), s)).rejects.toThrow(/taken by/);
  await expect(installPlugin(s.path("shop"), s)).rejects.toThrow(/is a marketplace, not a plugin/);
  await expect(addMarketplace(s.path("shop/kit"), s)).rejects.toThrow(/is not a marketplace/);
  await expect(installPlugin("kit-pro@shop", s)).rejects.toThrow(/Similar: kit/);
  await removeMarketplace("shop", s.home);
  expect(s.has("shop/kit/agents/helper.md")).toBe(true);
});

test("every kind of source installs", async () => {
  const s = scratch();
  const old = s.commit("hub/owner/repo.git", { ...plugin("x", "1"), ...under("deep/er", plugin("y", "deep")) });
  s.git("hub/owner/repo.git", "tag", "v1");
  s.commit("hub/owner/repo.git", plugin("x", "2"));
  // git itself turns GitHub's address into the local repository's.
  s.write({ "home/.gitconfig": `[url "file://${s.path("hub")}/"]\ninsteadOf = https://github.com/\n` });
  (await s.registry()).publish({ name: "pkg", version: "3.0.0" }, { "agents/a.md": profile("a") });
  const sources = {
    a: { source: "github", repo: "owner/repo" },
    b: { source: "github", repo: "owner/repo", ref: "v1" },
    c: { source: "url", url: `file://${s.path("hub/owner/repo.git")}`, ref: "main", sha: old },
    d: { source: "git-subdir", url: "owner/repo", path: "deep/er" },
    e: { source: "npm", package: "pkg", version: "^3" },
  };
  s.commit("hub/owner/shop.git", shop(Object.entries(sources).map(([name, source]) => ({ name, source }))));
  await addMarketplace("owner/shop", s);
  for (const name of Object.keys(sources)) await installPlugin(`${name}@shop`, s);
  expect(await s.installed()).toEqual(["a 2", "b 1", "c 1", "d deep", "e 3.0.0"]);
});

test("an entry stands in for the manifest, or adds to it, below pluginRoot", async () => {
  const s = scratch();
  const entries = [
    { name: "loose", source: "both", strict: false, agents: ["./extra.md"] },
    { name: "merged", source: "./plugins/both", agents: ["./extra.md"] },
    { name: "bare", source: "./bare", version: "7" },
  ];
  const files = {
    ...under("plugins/both", { ...plugin("both", "1", { agents: "./agents" }), "extra.md": profile("extra") }),
    "shared.md": profile("shared"),
  };
  s.write({ ...shop(entries, { metadata: { pluginRoot: "./plugins" } }), ...files }, "shop");
  s.link("shop/plugins/bare/agents/shared.md", "../../../shared.md");
  await addMarketplace(s.path("shop"), s);
  const agentsOf = async (name: string): Promise<string[]> => (await installPlugin(`${name}@shop`, s)).contents.agents;
  expect(await agentsOf("loose")).toEqual(["loose:extra"]);
  expect(await agentsOf("merged")).toEqual(["merged:helper", "merged:extra"]);
  expect(await agentsOf("bare")).toEqual(["bare:shared"]);
  expect(await s.installed()).toEqual(["bare 7", "loose 1", "merged 1"]);
});

test.each([
  ["../outside", /lies outside/],
  ["./door", /lies outside/],
  ["./absent", /There is no folder/],
  [undefined, /gives no "source"/],
  [{ source: "pip", package: "x" }, /kind "pip" are not supported/],
  [{ source: "github" }, /needs "repo"/],
  [{ source: "url", url: "ext::sh -c x" }, /not a git URL/],
  [{ source: "url", url: "--upload-pack=x" }, /not a git URL/],
  [{ source: "npm", package: "../outside" }, /not the name of an npm package/],
])("the source %j is refused by install and by validate", async (source, reason) => {
  const s = scratch(under("outside", plugin("outside")));
  s.write(shop([{ name: "bad", source }]), "shop");
  s.link("shop/door", "../outside");
  await addMarketplace(s.path("shop"), s);
  await expect(installPlugin("bad@shop", s)).rejects.toThrow(reason);
  const { diagnostics } = await validatePlugin(s.path("shop"), s.paths);
  expect(diagnostics).toMatchObject([{ severity: "error", message: expect.stringMatching(reason) }]);
});

test("a bad entry is named and the others stay; a bad name refuses the marketplace", async () => {
  const s = scratch();
  const entries = [{ name: "../up" }, 7, { name: "kit" }, { name: "kit" }];
  const { marketplace, diagnostics } = await addMarketplace(s.write(shop(entries), "shop"), s);
  expect([marketplace.plugins.length, diagnostics.length]).toEqual([1, 3]);
  await expect(addMarketplace(s.write(shop([], { name: "../up" }), "bad"), s)).rejects.toThrow(
    /cannot be a marketplace's name/,
  );
});
