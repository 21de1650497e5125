import { call, delegate, testCovey, together } from "@covey/testing";
import stringWidth from "string-width";
import { expect, test } from "vitest";
import { frameLines } from "../src/headless/frame.js";

test("the live tree fits any terminal, shows what needs attention, and counts the rest", async () => {
  const children = Array.from({ length: 100 }, (_, n) => delegate(`c${n}`, { description: `${n} 調査\x1b[2J\nmore` }));
  const script = {
    root: [together(...children)],
    c50: { status: 400 },
    c99: [call("Read", { file_path: "/project/a" })],
  };
  const { run, session, close } = await testCovey({ script });
  await run();
  const agents = session.agents().map((agent, at) => (at > 98 ? { ...agent, status: "running" as const } : agent));
  await close();
  const frame = {
    maxChildren: 5,
    hasColour: false,
    cwd: "/project",
    retries: new Map([[agents[99].id, "Overloaded"]]),
  };

  for (let width = 1; width <= 120; width++) {
    const lines = frameLines(agents, { ...frame, width });
    expect(lines).toHaveLength(7);
    expect(Math.max(...lines.map((line) => stringWidth(line)))).toBeLessThanOrEqual(width);
  }
  expect(frameLines(agents, { ...frame, width: 120 }).slice(3)).toEqual([
    expect.stringMatching(/✗ 50 調査␛\[2J more .*failed/),
    expect.stringMatching(/● 98 .*retrying: Overloaded$/),
    expect.stringMatching(/● 99 .*Read a$/),
    "… and 95 completed",
  ]);
});
