import { type Agent, definePlugin, defineTool, type Plugin, type Tool, type ToolContext, z } from "@covey/contracts";
import { DESCRIPTIONS, RESTATED_HEADING } from "./prompts.js";
import {
  addTask,
  COUNT,
  findTask,
  listTasks,
  liveTask,
  openBlockers,
  STATUSES,
  saveTasks,
  TASK,
  type Task,
  withBlocks,
} from "./tasks.js";

const id = z.coerce.string().describe("The task's id");
const metadata = z.record(z.string(), z.unknown()).optional();
const activeForm = z.string().optional().describe("The subject as shown while in progress: Running tests");

const updateInput = z.object({
  taskId: id,
  subject: z.string().min(1).optional(),
  description: z.string().optional(),
  activeForm,
  status: z.enum([...STATUSES, "deleted"]).optional(),
  addBlocks: z.array(z.coerce.string()).optional().describe("Tasks that must wait for this one"),
  addBlockedBy: z.array(z.coerce.string()).optional().describe("Tasks that this one must wait for"),
  owner: z.string().optional(),
  metadata: metadata.describe("Keys to merge in; null deletes one"),
});

/** Claude Code's task list. `TodoWrite` does the same job, so these are offered only where a profile names them. */
export function taskListPlugin(): Plugin {
  const createInput = z.object({
    subject: z.string().min(1),
    description: z.string().default(""),
    activeForm,
    metadata,
  });
  return definePlugin({
    name: "covey:task-list",
    required: true,
    runsOnWorkers: false,
    notes: [TASK, COUNT],
    tools: [
      taskTool("TaskCreate", createInput, (input, root, { key }) => {
        const { id, subject } = addTask(root, { ...input, key });
        return { task: { id, subject } };
      }),
      taskTool("TaskGet", z.object({ taskId: id }), ({ taskId }, root) => ({ task: whole(root, taskId) })),
      taskTool("TaskList", z.object({}), (_, root) => ({ tasks: listTasks(root).map((task) => brief(root, task)) })),
      taskTool("TaskUpdate", updateInput, update),
    ],
    sections: [
      {
        name: "task list",
        restate({ state }, { root }) {
          if (!state.spec.prompt.tools.some(({ name }) => Object.hasOwn(DESCRIPTIONS, name))) return undefined;
          const open = listTasks(root).filter(({ status }) => status !== "completed");
          const lines = open.map((task) => JSON.stringify(brief(root, task)));
          return lines.length > 0 ? [RESTATED_HEADING, ...lines].join("\n") : undefined;
        },
      },
    ],
  });
}

function taskTool<Input>(
  name: keyof typeof DESCRIPTIONS,
  input: z.ZodType<Input>,
  answer: (input: Input, root: Agent, context: ToolContext) => object,
): Tool<Input> {
  return defineTool({
    name,
    description: DESCRIPTIONS[name],
    input,
    effect: "coordinate",
    offer: ({ profile }) => profile?.tools?.includes(name) === true,
    run: (given, context) => JSON.stringify(answer(given, context.host.root, context)),
  });
}

function brief(root: Agent, task: Task): object {
  const { id, subject, status, owner } = task;
  return { id, subject, status, owner, blockedBy: openBlockers(root, task) };
}

function whole(root: Agent, taskId: string): object | null {
  const found = findTask(root, taskId);
  if (!found || found.status === "deleted") return null;
  const { key: _key, ...task } = found;
  const tasks = listTasks(root);
  const blocks = tasks.filter(({ blockedBy }) => blockedBy.includes(task.id)).map(({ id }) => id);
  return { ...task, blocks, blockedBy: task.blockedBy.filter((each) => tasks.some(({ id }) => id === each)) };
}

function update(input: z.infer<typeof updateInput>, root: Agent): object {
  const { taskId, addBlocks = [], addBlockedBy = [], metadata, ...fields } = input;
  // A deletion may be repeated after a crash.
  const was = (fields.status === "deleted" && findTask(root, taskId)) || liveTask(root, taskId);
  const merged = Object.entries({ ...was.metadata, ...metadata }).filter(([, value]) => value !== null);
  const task = { ...was, ...fields, ...(metadata && { metadata: Object.fromEntries(merged) }) };
  const pairs = [
    ...addBlocks.map((other) => [task.id, other] as const),
    ...addBlockedBy.map((other) => [other, task.id] as const),
  ];
  const changed = withBlocks(root, task, pairs);
  saveTasks(root, changed);
  const waits = openBlockers(root, changed[0] ?? task);
  return {
    success: true,
    taskId: task.id,
    updatedFields: Object.keys(input).filter((key) => key !== "taskId"),
    ...(task.status !== was.status && { statusChange: { from: was.status, to: task.status } }),
    ...(waits.length > 0 && { openBlockers: waits }),
  };
}
