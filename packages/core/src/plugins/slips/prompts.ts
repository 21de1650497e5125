import { toolNames } from "@covey/internal";

export const CALL_IN_TEXT =
  "Your reply has a tool call written as text, so nothing was run. Make it again as a real tool call, complete and with no other text. If you only meant to quote it, give your whole answer again, with the call in a code block and your explanation below it.";

export const NO_ANSWER = "Your reply held only thinking, so nothing was run. Call a tool, or give your answer.";

export function unknownTool(name: string, offered: readonly { name: string }[]): string {
  return `Nothing was run: you have no tool named ${JSON.stringify(name)}. Your tools are: ${toolNames(offered)}.`;
}
