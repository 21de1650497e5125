import assert from "node:assert/strict";
import { test } from "node:test";
import { receipt } from "../src/receipt.js";

const tea = { name: "tea", kind: "food", cents: 200, count: 2 };
const mug = { name: "mug", kind: "other", cents: 500, count: 1 };

test("lists each item", () => assert.deepEqual(receipt([tea, mug]).slice(0, 2), ["2 x tea", "1 x mug"]));
test("adds tax to the total", () => assert.equal(receipt([tea, mug]).at(-1), "Total: $10.20"));
