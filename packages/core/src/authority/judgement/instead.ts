/** What a model is told would work, when only the form of its call is refused. A sentence about a tool that it lacks is left out. */
export const INSTEAD = {
  plan: "Describe the change instead.",
  narrower: "Name a narrower folder, without such files. Or use Grep, which leaves them out.",
  plainly:
    "Write the command out, with no variable, substitution or eval for its program or paths, so that it can be checked.",
  listed: "Every command in a line must be one of those.",
  knownReaders: "Plain ones do run, such as ls, cat, grep and git log. Or use Read, Glob and Grep.",
  inSandbox: "Run it without dangerouslyDisableSandbox.",
  inWorktree: "If it is a file of the project, change your own copy of it there.",
  fileTools: "Make the change with Edit or Write.",
};
