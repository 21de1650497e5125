// How the file tools follow an agent whose commands work on a throwaway copy of the workspace.
import type { ToolContext, View } from "@covey/contracts";
import { transplant } from "@covey/internal";

type Viewer = Pick<ToolContext, "host" | "confinement">;

/** Where a real path of the workspace lies in its copy. */
export function copyOf(path: string, views: readonly View[] = []): string | undefined {
  return views.map(({ folder, copy }) => transplant(path, folder, copy)).find(Boolean);
}

/** The path of the workspace that one in a copy stands for. Any other path stands for itself. */
export function originalOf(path: string, views: readonly View[] = []): string {
  return views.map(({ folder, copy }) => transplant(path, copy, folder)).find(Boolean) ?? path;
}

/** What to open for a real path: its copy, if the agent's commands have one, else the path itself. */
export async function asCommandsSee(path: string, viewer: Viewer): Promise<string> {
  const copy = await safeCopyOf(path, viewer);
  return copy !== undefined && (await viewer.host.ports.files.stat(copy)) ? copy : path;
}

/** Lets the agent's commands see what it has just written to the workspace. */
export async function writeToView(path: string, bytes: Uint8Array, viewer: Viewer): Promise<void> {
  const { files } = viewer.host.ports;
  const view = viewer.confinement.views?.find((each) => copyOf(path, [each]));
  const copy = view && (await files.stat(view.copy)) && (await safeCopyOf(path, viewer));
  if (copy) await files.write(copy, bytes);
}

/** The gate judged the workspace's path, so a symlink that a command has put in the copy is not followed. */
async function safeCopyOf(path: string, { host, confinement }: Viewer): Promise<string | undefined> {
  const copy = copyOf(path, confinement.views);
  return copy !== undefined && (await host.ports.files.realPath(copy).catch(() => "")) === copy ? copy : undefined;
}
