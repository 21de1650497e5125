/** Where a plugin or a marketplace comes from. Local paths are absolute. */
export type PluginSource =
  | { kind: "folder"; path: string }
  | { kind: "tarball"; location: string }
  | { kind: "git"; url: string; ref?: string; sha?: string; subfolder?: string }
  | { kind: "npm"; package: string; version?: string; registry?: string }
  | { kind: "marketplace"; plugin: string; marketplace: string };
