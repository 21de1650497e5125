import { filesConformance, shellConformance, webConformance } from "@covey/testing";
import { test } from "vitest";
import { scratchFolder } from "../test/bench.js";
import { createFiles, createShell, createWeb } from "./index.js";

const checks = [
  ...filesConformance(() => ({ files: createFiles(), root: scratchFolder() })),
  ...shellConformance(() => ({ shell: createShell({ env: { PATH: process.env.PATH } }), cwd: scratchFolder() })),
  ...webConformance(() => createWeb({ env: {} })),
];

for (const { name, run } of checks) test(name, run);
