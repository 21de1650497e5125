// The list lies in the root's notes, a note for each task, so a change stores one task and not all.
import { type Agent, CoveyError, defineNote, z } from "@covey/contracts";

export const STATUSES = ["pending", "in_progress", "completed"] as const;

const taskSchema = z.object({
  id: z.string(),
  /** The call that made it, which may be made again after a crash. */
  key: z.string(),
  subject: z.string(),
  description: z.string(),
  activeForm: z.string().optional(),
  status: z.enum([...STATUSES, "deleted"]),
  owner: z.string().optional(),
  blockedBy: z.array(z.string()),
  metadata: z.record(z.string(), z.unknown()).optional(),
});
export type Task = z.infer<typeof taskSchema>;

export const TASK = defineNote("taskList.task", taskSchema);
export const COUNT = defineNote("taskList.count", z.number());

function everyTask(root: Agent): Task[] {
  return Array.from({ length: COUNT.get(root) ?? 0 }, (_, at) => TASK.at(String(at + 1)).get(root) ?? []).flat();
}

export function listTasks(root: Agent): Task[] {
  return everyTask(root).filter(({ status }) => status !== "deleted");
}

/** Deleted ones too. Models write `#1` as often as `1`. */
export function findTask(root: Agent, id: string): Task | undefined {
  return TASK.at(id.trim().replace(/^#/, "")).get(root);
}

export function liveTask(root: Agent, id: string): Task {
  const task = findTask(root, id);
  if (task && task.status !== "deleted") return task;
  throw new CoveyError(`There is no task ${JSON.stringify(id)}. TaskList gives their ids.`);
}

export function addTask(root: Agent, fields: Omit<Task, "id" | "status" | "blockedBy">): Task {
  const tasks = everyTask(root);
  const made = tasks.find(({ key }) => key === fields.key);
  if (made) return made;
  const task: Task = { ...fields, id: String(tasks.length + 1), status: "pending", blockedBy: [] };
  saveTasks(root, [task]);
  COUNT.set(root, tasks.length + 1);
  return task;
}

export function saveTasks(root: Agent, tasks: Iterable<Task>): void {
  for (const task of tasks) TASK.at(task.id).set(root, task);
}

export function openBlockers(root: Agent, { blockedBy }: Task): string[] {
  return blockedBy.filter((id) => ["pending", "in_progress"].includes(findTask(root, id)?.status ?? ""));
}

/** The tasks that change when each pair's first blocks its second. Throws if one would then wait for itself. */
export function withBlocks(root: Agent, task: Task, pairs: readonly (readonly [string, string])[]): Task[] {
  const changed = new Map([[task.id, task]]);
  const current = (id: string): Task => changed.get(liveTask(root, id).id) ?? liveTask(root, id);
  for (const pair of pairs) {
    const [first, second] = [current(pair[0]), current(pair[1])];
    const awaited = new Set([first.id]);
    for (const id of awaited)
      for (const each of (changed.get(id) ?? findTask(root, id))?.blockedBy ?? []) awaited.add(each);
    if (awaited.has(second.id))
      throw new CoveyError(`Task ${second.id} would then wait for itself. Nothing was changed.`);
    changed.set(second.id, { ...second, blockedBy: [...new Set([...second.blockedBy, first.id])] });
  }
  return [...changed.values()];
}
