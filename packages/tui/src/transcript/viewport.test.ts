import { expect, it } from "vitest";
import { span } from "../text/line.js";
import { Viewport } from "./viewport.js";

function show(viewport: Viewport, count: number, asked = new Set<number>()): string {
  const lines = (index: number): ReturnType<typeof span>[][] => {
    asked.add(index);
    return ["a", "b"].map((half) => [span(`${index}${half}`)]);
  };
  return viewport
    .visible({ count, lines }, 3)
    .map(({ line }) => line[0]?.text)
    .join(" ");
}

it("renders only the blocks in view", () => {
  const asked = new Set<number>();
  expect(show(new Viewport(), 10_000, asked)).toBe("9998b 9999a 9999b");
  expect(asked.size).toBe(2);
});

it("keeps its place as the transcript grows, and follows again once scrolled to the end", () => {
  const viewport = new Viewport();
  viewport.scroll(-3);
  expect([show(viewport, 5), show(viewport, 50)]).toEqual(["2a 2b 3a", "2a 2b 3a"]);
  viewport.scroll(1000);
  expect([show(viewport, 50), show(viewport, 51)]).toEqual(["48b 49a 49b", "49b 50a 50b"]);
});
