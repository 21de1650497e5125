import { expect, test } from "vitest";
import { bash, rig } from "../../../test/authority-rig.js";

const decide = (line: string, denied: string) =>
  rig({ mode: "bypassPermissions", deny: [`Edit(./${denied})`], files: { "lib/a.ts": "" } }).decide(bash(line));

test.each([
  ["sed -i.bak s/a/b/ README.md", "README.md.bak"],
  ["sed -Ei.tpl s/a/b/ README.md", "README.md.tpl"],
  ["sed -i.tpl s/a/b/ README.md", "README.md"],
  ["sed -ie s/a/b/ README.md", "README.mde"],
  ["sed -i .bak s/a/b/ README.md", "README.md.bak"],
  ["sed --in-place=.old -e s/a/b/ src/*.ts", "src/a.ts.old"],
  ["sed --follow-symlinks -i~ s/a/b/ link.txt", "private/key.txt~"],
  ["sed -i'private/*' s/a/b/ README.md", "private/README.md"],
  ["sed -i'private/*.x' s/a/b/ src/*.ts", "private/src/a.ts.x"],
  ["cd src && sed -i'../lib/*' s/a/b/ a.ts", "lib/a.ts"],
  ["perl -pi.bak -e s/a/b/ src/*.ts", "src/a.ts.bak"],
  ["perl -p -i'private/*' -e s/a/b/ README.md", "private/README.md"],
  ["ruby -i.bak -pe 1 README.md", "README.md.bak"],
  ["cp -b README.md src/a.ts", "src/a.ts~"],
  ["cp --backup=numbered src/a.ts lib", "lib/a.ts.~1~"],
  ["cp README.md src/a.ts -S .x", "src/a.ts.x"],
  ["cp README.md src/a.ts --suffix .x", "src/a.ts"],
  ["mv --backup --suffix=.x -t lib src/*.ts", "lib/a.ts.x"],
  ["install -b README.md src/a.ts -m 644", "src/a.ts~"],
  ["ln -sb README.md src/a.ts", "src/a.ts~"],
  ["patch -b README.md a.diff", "README.md.orig"],
  ["rsync -b --suffix=.x src/a.ts lib", "lib/a.ts.x"],
  ["rsync -b --backup-dir=../private src/a.ts lib", "private/**"],
])("%s is a write to %s", async (line, path) => {
  expect([await decide(line, path), await decide(line, "other.txt")]).toEqual(["deny", expect.stringMatching(/^a/)]);
});

test.each([
  ["sed -i s/a/b/ README.md", "allow"],
  ["sed -i '' s/a/b/ README.md", "allow"],
  ["sed -e s/a/b/ -i ./README.md src/a.ts", "allow"],
  ["sed -e s/a/b/ README.md -i .gitignore", "allow"],
  ["perl -Mstrict -pi -e s/a/b/ README.md", "allow"],
  ["cp --backup=none src/a.ts README.md", "allow"],
  ["mv -b README.md a", "allow"],
  ['sed -i"$x" s/a/b/ README.md', "ask"],
  ['cp --backup=simple -S "$x" src/a.ts README.md', "ask"],
])("with its backups denied, %s: %s", async (line, expected) => {
  expect(await decide(line, "README.md?*")).toBe(expected);
});
