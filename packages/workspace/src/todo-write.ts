import { defineTool, type Tool, type ToolInput, toolInputs } from "@covey/contracts";
import { descriptions } from "./descriptions.js";
import { noteWithResult, TODOS } from "./notes.js";

export function todoWriteTool(): Tool<ToolInput<"TodoWrite">> {
  return defineTool({
    name: "TodoWrite",
    description: descriptions.TodoWrite,
    input: toolInputs.TodoWrite,
    effect: "read",
    access: () => [],
    run({ todos }, { agent }) {
      noteWithResult(agent, TODOS, todos);
      if (todos.length === 0) return "Your to-do list is empty.";
      const done = todos.filter((todo) => todo.status === "completed");
      const active = todos.filter((todo) => todo.status === "in_progress").map((todo) => todo.content);
      const progress = active.length > 0 ? ` In progress: ${active.join("; ")}` : "";
      return `Your to-do list is saved: ${done.length} of ${todos.length} done.${progress}`;
    },
  });
}
