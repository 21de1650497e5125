import { bash, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { childNamed, opaque, UndoSite } from "./undo-site.js";

test("sandboxed commands that run at once are told apart by where each may write", async () => {
  const site = new UndoSite({ "a/x": "x", "b/x": "x" });
  const both = (own: string, other: string) => [
    bash(
      opaque(`touch ${own}/begun; until test -e ${other}/begun; do sleep 0.02; done; echo y >> ${own}/x; sleep 0.2`),
    ),
  ];
  const spawn = (name: string) => delegate(name, { writes: [`${name}/**`] });
  await site.model({
    root: [together(spawn("a"), spawn("b")), bash(opaque("touch root"))],
    a: both("a", "b"),
    b: both("b", "a"),
  });
  const before = site.files;
  const session = await site.session({ session: { permissionMode: "auto" } });
  await session.send("[[root]] go");
  const { files, left } = await session.undo({ agent: childNamed(session, "a") });
  expect([files.map(({ path }) => path), left, site.read("b/x"), site.has("root")]).toEqual([
    ["a/begun", "a/x"],
    [],
    "xy\n",
    true,
  ]);
  expect([(await session.undo()).left, site.files]).toEqual([[], before]);
});
