import { definePlugin, type Plugin } from "@covey/contracts";
import { initPrompt } from "./prompts.js";

const INIT = /^\s*\/init(?:\s+(.*))?$/s;

/** `/init` has the root write the project's instructions. A skill of that name goes first. */
export function initPlugin(): Plugin {
  return definePlugin({
    name: "covey:init",
    middleware: [
      {
        name: "init",
        phase: "policy",
        prompt(submission, next) {
          const [first, ...rest] = submission.content;
          const [typed, wishes = ""] = (first?.type === "text" && INIT.exec(first.text)) || [];
          const isTaken = (): boolean =>
            submission.host.configuration.skills.some(({ name, aliases }) => [name, ...aliases].includes("init"));
          if (typed === undefined || isTaken()) return next(submission);
          return next({ ...submission, content: [{ type: "text", text: initPrompt(wishes.trim()) }, ...rest] });
        },
      },
    ],
  });
}
