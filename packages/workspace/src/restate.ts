// What an agent must still know of its work once its conversation has been compacted.
import type { PromptSection } from "@covey/contracts";
import { pastCalls } from "@covey/internal";
import { TODOS } from "./notes.js";

const todos: PromptSection = {
  name: "todos",
  restate(agent) {
    const lines = (TODOS.get(agent) ?? []).map(({ status, content }) => `- [${status}] ${content}`);
    return lines.length > 0 ? ["Your to-do list:", ...lines].join("\n") : undefined;
  },
};

const changedFiles: PromptSection = {
  name: "changed files",
  async restate(agent, host) {
    const edits = (await pastCalls(agent, host)).filter(({ call }) => call.name === "Write" || call.name === "Edit");
    const paths = new Set(edits.reverse().map(({ call }) => `- ${call.input.file_path}`));
    return paths.size > 0
      ? ["Files that you have written or edited, the latest first:", ...paths].join("\n")
      : undefined;
  },
};

export const WORKSPACE_SECTIONS = [todos, changedFiles];
