import { definePlugin, type Plugin } from "@covey/contracts";
import { CHECK, LEEWAY } from "@covey/internal";
import { checks } from "./check.js";
import { CALL_CHANGES } from "./notes.js";
import { receipts } from "./receipts.js";
import { noteRefusals, REFUSED } from "./refusals.js";
import { writes } from "./writes.js";

/** Tells an agent its terms, and holds it to its check. It runs where the agent's files are, so on workers too. */
export function checksPlugin(): Plugin {
  return definePlugin({
    name: "covey:checks",
    required: true,
    notes: [CHECK, REFUSED, LEEWAY],
    middleware: [writes, checks],
    setup(host) {
      noteRefusals(host);
      return {};
    },
  });
}

/** Ends each run of a child with an account of what it did. */
export function receiptsPlugin(): Plugin {
  return definePlugin({
    name: "covey:receipts",
    required: true,
    runsOnWorkers: false,
    notes: [CALL_CHANGES],
    setup: receipts,
  });
}
