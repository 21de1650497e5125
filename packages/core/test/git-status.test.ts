import { definePlugin, type Isolation } from "@covey/contracts";
import { expect, test } from "vitest";
import { open } from "./harness.js";

test("children that code starts share a git status for a minute, and no longer", async () => {
  let status = " M FIRST";
  const { session, model, ports } = await open({
    script: { "*": ["done"] },
    files: { ".git/HEAD": "" },
    shell: (line) => (line.includes(" status ") ? `## main\n${status}` : ""),
  });
  await session.delegate({ prompt: "[[a]]" });
  status = " M SECOND";
  await session.delegate({ prompt: "[[b]]" });
  await ports.clock.advance(60_000);
  await session.delegate({ prompt: "[[c]]" });
  expect(model.requests.map(({ system }) => / M (\w+)/.exec(system)?.[1])).toEqual(["FIRST", "FIRST", "SECOND"]);
});

test("an isolated child's git status is from before its folder was made, and is taken once", async () => {
  let [status, taken] = [" M BEFORE", 0];
  const box: Isolation = {
    name: "box",
    description: "A box",
    async prepare() {
      await new Promise(setImmediate);
      status = " M AFTER";
    },
  };
  const { session, model } = await open({
    script: { "*": ["done"] },
    files: { ".git/HEAD": "" },
    plugins: [definePlugin({ name: "boxes", isolations: [box] })],
    shell: (line) => (line.includes(" status ") && ++taken ? `## main\n${status}` : ""),
  });
  taken = 0;
  await session.delegate({ prompt: "[[a]]", isolation: "box" });
  expect([model.requests.map(({ system }) => / M (\w+)/.exec(system)?.[1]), taken]).toEqual([["BEFORE"], 1]);
});
