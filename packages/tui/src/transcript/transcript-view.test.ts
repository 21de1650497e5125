import { expect, it } from "vitest";
import { TranscriptView } from "./transcript-view.js";

it("shows a child's task without the notes before it, until it is expanded", () => {
  const items = {
    child: [{ key: "1", kind: "prompt", text: "You work in a git worktree.\n\nFix it.", waiting: false }],
  };
  const sessionView = {
    rootId: "root",
    transcript: (id: keyof typeof items) => ({ items: items[id] }),
    partial: () => undefined,
  };
  const view = new TranscriptView(sessionView as never, "child");
  const shown = (expanded: boolean) =>
    view
      .rows({ width: 60, expanded }, 10)
      .map(({ line }) =>
        line
          .map(({ text }) => text)
          .join("")
          .trim(),
      )
      .filter(Boolean);
  expect([shown(false), shown(true)]).toEqual([["❯ Fix it."], ["❯ You work in a git worktree.", "Fix it."]]);
});
