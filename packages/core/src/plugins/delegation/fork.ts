import type { Middleware, Profile } from "@covey/contracts";
import { FORK_DIRECTIVE } from "./prompts.js";

/** A fork is offered its parent's very tools, so what it may not do is taken from its ceiling instead. */
export const FORK: Profile = {
  name: "fork",
  description: "Continues from its parent's conversation",
  prompt: "",
  disallowedTools: ["Agent"],
  aliases: [],
  source: "built-in",
  enabled: true,
};

export const forks: Middleware = {
  name: "forks",
  phase: "result",
  prepare({ request, preface }) {
    if (request?.fork) preface.unshift(FORK_DIRECTIVE);
  },
};
