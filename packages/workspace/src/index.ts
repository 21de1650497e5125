export { createChanges } from "./changes/changes.js";
export { checkpointsPlugin, storedDiff } from "./checkpoints/plugin.js";
export { createFiles } from "./files/files.js";
export { readWholePdf } from "./files/whole-pdf.js";
export { workspacePlugin } from "./plugin.js";
export { type RipgrepStatus, ripgrepStatus } from "./search/ripgrep.js";
export { createShell, type ShellOptions } from "./shell/shell.js";
export { createWeb } from "./web/web.js";
export { createWorktrees, type WorktreesOptions } from "./worktrees/worktrees.js";
