import { storeConformance } from "@covey/testing";
import { test } from "vitest";
import { storeIn, tempHome } from "./support.js";

for (const { name, run } of storeConformance(() => storeIn(tempHome()))) test(name, run);
