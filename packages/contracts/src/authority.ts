import { z } from "zod";

export const PERMISSION_MODES = ["default", "acceptEdits", "plan", "auto", "bypassPermissions"] as const;
export type PermissionMode = (typeof PERMISSION_MODES)[number];

/** What an agent could ever do. A child's is its parent's, narrowed. Rules are in Claude Code's syntax. */
export const ceilingSchema = z.object({
  /** One list of rules for each profile above that limits tools. A call must pass every list. */
  allow: z.array(z.array(z.string())),
  /** Rules that its children's copy of the last list gains: what it may hand down, and not use itself. */
  childTools: z.array(z.string()).optional(),
  deny: z.array(z.string()),
  /** No writing tools, and a shell that cannot write or reach the network. */
  readOnly: z.boolean(),
  /** Bound to plan mode, whatever the session's mode is. */
  plan: z.boolean(),
  /** Its shell may write only to a throwaway view of its workspace, or its own worktree, and a private temp folder. */
  sandboxed: z.boolean(),
  /** An isolated agent writes under `root` alone; its shell also to `gitWritable`, which is what a commit needs. */
  confinedTo: z
    .object({
      root: z.string(),
      gitWritable: z.array(z.string()),
      /** What else its shell must see, though it may lie in the home folder. */
      readable: z.array(z.string()).optional(),
    })
    .optional(),
  /**
   * One list of globs, from the working folder, for each call or profile above that set `writes`. A change must pass every list.
   * `atLanding` marks those set outside its worktree: commands there are free, and what strays does not land.
   */
  writes: z.array(z.object({ globs: z.array(z.string()), atLanding: z.boolean().optional() })).optional(),
  /** The only MCP servers and skills that it sees; absent means all. */
  mcpServers: z.array(z.string()).optional(),
  skills: z.array(z.string()).optional(),
});
export type Ceiling = z.infer<typeof ceilingSchema>;

/** A rule from settings or flags. */
export interface PermissionRule {
  behavior: "allow" | "ask" | "deny";
  rule: string;
  /** The file or flag that it came from. */
  source: string;
  /** The folder at which a `/x` pattern starts. */
  base: string;
}

/** What a call will touch, as the gate judges it. Paths are absolute; `..` and symlinks are not yet resolved. */
export type Access =
  | { kind: "read"; path: string }
  /** With `ofLink`, a symlink at the path is itself changed, and is not followed. */
  | { kind: "write"; path: string; ofLink?: boolean }
  | { kind: "shell"; command: string; cwd: string; leaveSandbox?: boolean }
  | { kind: "fetch"; url: string }
  | { kind: "agent"; name: string }
  | { kind: "skill"; name: string }
  /** Any script can claim a name, so an allow rule for the name covers only one that is `saved` and trusted. */
  | { kind: "workflow"; name: string; phases: readonly string[]; saved: boolean };

/** A folder, and where the copy is kept that an agent's commands work on in its place. */
export interface View {
  folder: string;
  copy: string;
}

/**
 * What the OS lets a command do. It can read everything but `hidden`, and write to a private temp folder.
 * The optional fields only add to that, so a shell that ignores them confines more, never less.
 */
export interface Sandbox {
  writable: readonly string[];
  /** Paths inside `writable` that stay read-only, whether or not they exist yet. */
  protected: readonly string[];
  hidden: readonly string[];
  network: boolean;
  /** Hidden files may seem empty in place of unreadable, which git copes with. Not for a command that can commit them. */
  blanks?: boolean;
  /** Paths inside `hidden` folders that can be read all the same. */
  readable?: readonly string[];
  /**
   * Folders that seem writable, while the changes go to a copy without the hidden paths. An owner's first command makes
   * the copy. It is removed when the owner is released, or comes with other views.
   */
  views?: readonly View[];
  /** Root appears as an ordinary user, so that the command can make a sandbox of its own inside this one. */
  ordinaryUser?: boolean;
}

/** The terms on which the gate let a call through. The tool must keep to them. */
export interface Confinement {
  /** If present, commands run inside it or not at all. */
  sandbox?: Sandbox;
  /** Whether a search may show this real, absolute path. Absent when no rule hides any. */
  canRead?(path: string): boolean;
  /** The real paths that the call changes, each with what lies below it. Absent unless the gate knows them all. */
  changes?: readonly string[];
  /** The programs of a shell line that were taken for harmless by their names. No function may stand in for one. */
  programs?: readonly string[];
  /** Where the agent's commands leave their changes, if not in the workspace. A copy may not exist yet. */
  views?: readonly View[];
}
