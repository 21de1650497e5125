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
