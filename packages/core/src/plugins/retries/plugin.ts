import { definePlugin, type Plugin } from "@covey/contracts";
import { retries } from "./retries.js";

export function retriesPlugin(): Plugin {
  return definePlugin({
    name: "covey:retries",
    required: true,
    setup: ({ ports }) => ({ middleware: [retries(ports.clock)] }),
  });
}
