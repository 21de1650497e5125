import { clockConformance } from "@covey/testing";
import { test } from "vitest";
import { systemClock } from "./system-clock.js";

for (const { name, run } of clockConformance(() => systemClock)) test(name, run);
