// @ts-check
import { readFileSync } from "node:fs";
import { definePlugin, defineTool, z } from "@covey/contracts";

const countWords = defineTool({
  // Tool names are shared by all plugins, so this one starts with its plugin's.
  name: "my_plugin_count_words",
  description: "Counts the words in a text.",
  input: z.object({ text: z.string().describe("The text to count") }),
  // It changes nothing, so it needs no approval.
  effect: "read",
  run: ({ text }) => String(text.match(/\S+/g)?.length ?? 0),
});

export default definePlugin({
  name: "my-plugin",
  agents: [readFileSync(new URL("markdown/editor.md", import.meta.url), "utf8")],
  tools: [countWords],
});
