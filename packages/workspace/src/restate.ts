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

const editedPaths = pastCalls(({ name, input }) => (name === "Write" || name === "Edit" ? input.file_path : undefined));

const changedFiles: PromptSection = {
  name: "changed files",
  async restate(agent, host) {
    const paths = new Set((await editedPaths(agent, host)).reverse().map((path) => `- ${path}`));
    return paths.size > 0
      ? ["Files that you have written or edited, the latest first:", ...paths].join("\n")
      : undefined;
  },
};

export const WORKSPACE_SECTIONS = [todos, changedFiles];
