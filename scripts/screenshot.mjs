// Makes docs/terminal-ui.svg from a real run of the built command. Only the model is scripted.
import { writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { bash, call, delegate, together } from "../packages/testing/dist/index.js";
import { startUi } from "./terminal/rig.mjs";
import { svgOf } from "./terminal/svg.mjs";

const OUTPUT = process.argv[2] ?? new URL("../docs/terminal-ui.svg", import.meta.url);
const TASK = "Totals are a cent off at checkout. Find out why, fix it, and check the fix.";
const ROUNDS_EACH = "  return items.reduce((sum, item) => sum + round(price(item)), 0);";
const ROUNDS_ONCE = "  return round(items.reduce((sum, item) => sum + price(item), 0));";

const files = {
  ".covey/settings.json": JSON.stringify({ subagents: { maxDepth: 2 } }),
  ".covey/agents/reviewer.md": "---\nname: reviewer\ndescription: Reviews a change\ncolor: magenta\n---\nReview it.\n",
  "shop/src/cart.js": `export function total(items) {\n${ROUNDS_EACH}\n}\n`,
  "shop/src/tax.js": "export const round = (amount) => Math.round(amount * 100) / 100;\n",
};
const child = (marker, subagent_type, description, more) => delegate(marker, { subagent_type, description, ...more });
const after = (delayMs, reply) => ({ ...reply, delayMs });
const read = (file_path) => call("Read", { file_path });

const script = {
  unmarked: [
    together(
      child("cart", "Explore", "Trace the cart total"),
      child("tax", "Explore", "Read the tax rules"),
      child("round", "Explore", "Find every rounding"),
      read("src/cart.js"),
    ),
    {
      text: "`total()` rounds **each line** before adding, so the errors pile up. It should round once.",
      ...call("Edit", { file_path: "src/cart.js", old_string: ROUNDS_EACH, new_string: ROUNDS_ONCE }),
    },
    together(child("review", "reviewer", "Review the fix"), child("tests", "general-purpose", "Add a regression test")),
  ],
  cart: [after(1200, read("src/cart.js")), after(2000, { text: "It rounds each line." })],
  tax: [after(800, read("src/tax.js")), after(1300, { text: "Tax is not the cause." })],
  round: [after(900, call("Grep", { pattern: "round" })), after(3200, { text: "Two places." })],
  review: [after(1000, read("src/cart.js")), { hang: true }],
  tests: [after(1500, child("suite", "general-purpose", "Run the suite"))],
  suite: [after(2000, bash("npm test -- cart"))],
};

const args = ["--model", "anthropic/claude-sonnet-4-5", "--permission-mode", "acceptEdits", TASK];
const ui = await startUi({ script, files, args, columns: 124, rows: 43, wordMs: 10 });
try {
  await ui.sees("wants to run a command");
  await sleep(1500);
  writeFileSync(OUTPUT, svgOf(ui.terminal, "Covey's terminal UI, in a real run with a scripted model"));
} finally {
  await ui.close();
}
