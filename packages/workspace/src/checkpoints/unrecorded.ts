import { resolve } from "node:path";
import type { Host } from "@covey/contracts";

const FILE_TOOLS = new Set(["Write", "Edit"]);

/** For a session with no checkpoints: the files that the rewound parts changed, as far as calls and receipts show. */
export async function rewoundFiles(host: Host): Promise<string[]> {
  const { root } = host;
  const log = await host.log(root.id);
  const cuts = log.flatMap(({ seq, entry }) => (entry.type === "rewound" ? { from: entry.to, to: seq } : []));
  const rewound = log.filter(({ seq }) => cuts.some(({ from, to }) => from <= seq && seq < to));
  const calls = rewound.flatMap(({ entry }) =>
    entry.type === "reply" ? entry.parts.filter((part) => part.type === "call") : [],
  );
  const done = new Set(rewound.flatMap(({ entry }) => (entry.type === "result" && !entry.isError ? entry.callId : [])));
  const written = calls.flatMap(({ id, name, input: { file_path: path } }) =>
    FILE_TOOLS.has(name) && done.has(id) && typeof path === "string" ? resolve(root.state.spec.cwd, path) : [],
  );
  const ids = new Set(calls.map(({ id }) => id));
  const byChildren = root.children.flatMap(({ state: { spec, outcome } }) =>
    ids.has(spec.callId ?? "") && !spec.ceiling.confinedTo ? (outcome?.receipt?.files ?? []) : [],
  );
  const { projectRoot } = host.configuration.paths;
  const paths = [...written, ...byChildren.flatMap(({ path, from }) => [from ?? [], path].flat())];
  return [...new Set(await Promise.all(paths.map((path) => host.ports.files.realPath(resolve(projectRoot, path)))))];
}
