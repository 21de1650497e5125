import { definePlugin, type Plugin } from "@covey/contracts";
import { BUILT_IN_PROFILES } from "./profiles.js";

export function profilesPlugin(): Plugin {
  return definePlugin({ name: "covey:profiles", required: true, agents: BUILT_IN_PROFILES });
}
