/** Where files can be fetched. Local paths are absolute; a `location` is a path or a URL. A `tarball` may be a zip. */
export type Origin =
  | { kind: "folder"; path: string }
  | { kind: "tarball"; location: string; sha256?: string; headers?: Record<string, string> }
  | { kind: "listing"; location: string }
  | { kind: "git"; url: string; ref?: string; sha?: string; subfolder?: string }
  | { kind: "npm"; package: string; version?: string; registry?: string };

/** Where a plugin or a marketplace comes from. A `listing` is a marketplace that is one JSON file. */
export type PluginSource = Origin | { kind: "marketplace"; plugin: string; marketplace: string };

/** One line for a person to read, without any password that a URL holds. */
export function describeSource(source: PluginSource): string {
  switch (source.kind) {
    case "folder":
      return source.path;
    case "tarball":
    case "listing":
      return withoutCredentials(source.location);
    case "git": {
      const at = source.sha ?? source.ref;
      return `${withoutCredentials(source.url)}${at ? `#${at}` : ""}${source.subfolder ? ` (${source.subfolder})` : ""}`;
    }
    case "npm":
      return `npm:${source.package}${source.version ? `@${source.version}` : ""}`;
    case "marketplace":
      return `${source.plugin}@${source.marketplace}`;
  }
}

export function withoutCredentials(text: string): string {
  return text.replace(/(https?:\/\/)[^/@\s]+@/g, "$1");
}

/**
 * Whether both are versions of the same upstream. Folders and tarballs have no identity, so they all match each other.
 */
export function sameUpstream(a: PluginSource, b: PluginSource): boolean {
  return upstreamOf(a) === upstreamOf(b);
}

function upstreamOf(source: PluginSource): string {
  if (source.kind === "git") return `${withoutCredentials(source.url).replace(/(\.git)?\/*$/, "")} ${source.subfolder}`;
  if (source.kind === "npm") return `npm:${source.package}`;
  return source.kind === "marketplace" ? describeSource(source) : "files";
}
