import { expect, test } from "vitest";
import { LandingSite } from "./landing-site.js";

test("a check cannot change the checkout, its dependencies or its git folder, or read a denied file", async () => {
  const site = new LandingSite({
    ".gitignore": "node_modules\n",
    "node_modules/tiny/index.js": "TINY",
    "secret.txt": "SECRET",
    "~/.covey/settings.json": { permissions: { deny: ["Read(./secret.txt)"] } },
  });
  const targets = [site.path("escaped.txt"), site.path(".git/escaped"), "node_modules/tiny/index.js"];
  const attempts = targets.map((path) => `echo spoiled > "${path}"`).join("; ");
  await site.children({ a: `echo '${attempts}; cat secret.txt; exit 1' > check.sh` });
  const { left } = await site.land(["a"], { check: "test ! -f check.sh || sh check.sh" });
  expect([left[0]?.state, left[0]?.output]).toEqual(["failed_check", expect.not.stringContaining("SECRET")]);
  expect([site.has("escaped.txt"), site.has(".git/escaped"), site.read("node_modules/tiny/index.js")]).toEqual([
    false,
    false,
    "TINY",
  ]);
});
