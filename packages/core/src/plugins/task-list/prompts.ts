export const DESCRIPTIONS = {
  TaskCreate: "Adds a task to the session's task list, which all agents share. It starts no agent.",
  TaskGet: "Gives one task of the task list in full, with the tasks that it blocks and that block it.",
  TaskList: "Lists the task list: each task's id, subject, status, owner and open blockers.",
  TaskUpdate:
    "Changes a task of the task list. Mark it in_progress when you begin, and completed only when it is wholly done.",
};

export const RESTATED_HEADING = "The open tasks of the task list:";
