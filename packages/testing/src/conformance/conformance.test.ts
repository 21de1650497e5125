import type { Lease, Store } from "@covey/contracts";
import { describe, expect, test } from "vitest";
import {
  type Check,
  clockConformance,
  filesConformance,
  memoryPorts,
  providerConformance,
  scriptedModel,
  shellConformance,
  storeConformance,
  webConformance,
  worktreesConformance,
} from "../index.js";

const suites: Record<string, Check[]> = {
  store: storeConformance(() => memoryPorts().store),
  clock: clockConformance(() => memoryPorts().clock),
  files: filesConformance(() => ({ files: memoryPorts().files, root: "/scratch" })),
  shell: shellConformance((shell) => ({ shell: memoryPorts({ shell }).shell, cwd: "/project" })),
  web: webConformance((web) => memoryPorts({ web }).web),
  worktrees: worktreesConformance(() => ({
    ...memoryPorts({ files: { "README.md": "# scratch" } }),
    repository: "/project",
    outside: "/elsewhere",
  })),
  provider: providerConformance((script, options) => {
    const provider = scriptedModel(script, options);
    return { provider, model: "model", log: provider };
  }),
};

describe.each(Object.entries(suites))("the in-memory %s", (_, checks) => {
  for (const { name, run } of checks) test(name, run);
});

async function failing(checks: Check[]): Promise<string[]> {
  const failed: string[] = [];
  for (const { name, run } of checks) await run().catch(() => failed.push(name));
  return failed;
}

test("a store that commits record by record fails the check for that, and no other", async () => {
  const piecemeal = (lease: Lease): Lease => ({
    ...lease,
    async commit(records) {
      for (const record of records) await lease.commit([record]);
    },
  });
  const open = (): Store => {
    const { store } = memoryPorts();
    return { ...store, create: (session) => store.create(session).then(piecemeal) };
  };
  expect(await failing(storeConformance(open))).toEqual(["stores all of a commit or none"]);
});
