import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { call, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { runExample } from "./run-example.js";

test("first-delegation prints a child's answer", async () => {
  const run = await runExample("first-delegation", [], { "*": "It is empty." });
  expect(run).toMatchObject({ code: 0, stdout: "It is empty.\n", stderr: "" });
});

test("approvals lets a child write in docs/ alone", async () => {
  const writes = ["docs/a.md", "docs/../b.md"].map((file_path) => call("Write", { file_path, content: "text" }));
  const run = await runExample("approvals", ["[[root]]"], { root: [delegate("writer"), "Done."], writer: writes });
  expect(run).toMatchObject({ code: 0, stdout: "Done.\n", stderr: "allowed: task writer\ndenied: task writer\n" });
  expect(readFileSync(join(run.cwd, "docs/a.md"), "utf8")).toBe("text");
  expect(readdirSync(run.cwd)).toEqual(["docs"]);
  expect(run.model.heardBy("writer")).toContain("Only Markdown in docs/ may change.");
});

test("branded-command has its own name, plugin and web", async () => {
  expect((await runExample("branded-command", ["--help"], {})).stdout).toMatch(/^Usage: acme /);
  const run = await runExample("branded-command", ["-p", "[[root]]"], {
    root: [call("WebFetch", { url: "https://handbook.example/releases", prompt: "When?" }), "Tuesday."],
  });
  expect(run).toMatchObject({ code: 0, stdout: "Tuesday.\n" });
  expect(run.model.requests.map(({ heard }) => heard).join()).toContain("Releases go out on Tuesdays");
  expect(run.model.of("root")[0]?.toolNames).toContain("ShowChanges");
});

test("fan-out prints typed answers in order, and names the child that failed", async () => {
  const rating = (difficulty: number) => call("submit_result", { difficulty, reason: "Dense." });
  const run = await runExample("fan-out", ["[[a]]", "[[b]]", "[[c]]"], {
    a: [rating(9), rating(5)],
    b: [{ status: 400, message: "No such luck" }],
    c: [rating(1)],
  });
  expect(run).toMatchObject({ code: 1, stdout: "5/5 [[a]]: Dense.\n1/5 [[c]]: Dense.\n" });
  expect(run.stderr).toMatch(/^\[\[b\]\]: .*No such luck/);
});
