// The rules for names and pruning. The command's tests run these actions on real git worktrees.
import type { Configuration, KeptWorktree } from "@covey/contracts";
import { memoryPorts } from "@covey/testing";
import { expect, test } from "vitest";
import { WorktreeActions } from "./worktrees.js";

async function setUp() {
  const ports = memoryPorts();
  await ports.store.create({ id: "live", cwd: "/project", at: 0 });
  const kept = new Map(
    ["a1-idle", "a2-changed", "b-live", "c-broken"].map((id) => {
      const sessionId = id === "b-live" ? "live" : undefined;
      return [id, { id, branch: `covey/${id}`, path: `/trees/${id}`, sessionId } as KeptWorktree];
    }),
  );
  const worktrees = {
    kept: { list: async () => [...kept.values()], remove: async ({ id }) => void kept.delete(id) },
    async removeIfUnchanged({ id }) {
      if (id === "c-broken") throw new Error("git failed");
      return id !== "a2-changed" && kept.delete(id);
    },
  };
  const configuration = { paths: { cwd: "/trees" } } as Configuration;
  const actions = new WorktreeActions({ ports: { ...ports, worktrees }, configuration });
  async function prune(names: string[], force = false): Promise<string[]> {
    const statuses = [];
    for await (const { status } of actions.prune(names, { force })) statuses.push(status);
    return statuses;
  }
  return { kept, prune };
}

test("pruning keeps what is changed, in use or cannot be checked", async () => {
  const { kept, prune } = await setUp();
  expect(await prune([])).toEqual(["removed", "changed", "in_use", "failed"]);
  expect([...kept.keys()]).toEqual(["a2-changed", "b-live", "c-broken"]);
});

test("force takes only named worktrees, and one wrong name removes nothing", async () => {
  const { kept, prune } = await setUp();
  await expect(prune([], true)).rejects.toMatchObject({ code: "usage" });
  await expect(prune(["b", "a"], true)).rejects.toThrow(/could mean a1-idle, a2-changed/);
  await expect(prune(["b", "z"], true)).rejects.toThrow(/no worktree "z"/);
  expect(kept.size).toBe(4);
  expect(await prune(["covey/b-live", "./a2-changed", "a2"], true)).toEqual(["removed", "removed"]);
});
