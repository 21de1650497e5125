import { CoveyError, codeOf, decodeText, type Host, messageOf, type SavedWorkflow } from "@covey/contracts";
import type { Script } from "../notes.js";
import { MAX_SCRIPT_BYTES, readMeta } from "./meta.js";

export async function loadFile({ ports: { files } }: Host, path: string, isPersons: boolean): Promise<Script> {
  const fault = (reason: string): CoveyError =>
    new CoveyError(`The script ${path} cannot be read: ${reason}.`, { code: "usage" });
  const unreadable = (error: unknown): never => {
    throw fault(codeOf(error) === "EACCES" ? "permission denied" : messageOf(error));
  };
  const info = await files.stat(path).catch(unreadable);
  if (info?.kind !== "file") throw fault(info ? "it is not a file" : "there is no such file");
  if (info.size > MAX_SCRIPT_BYTES) throw fault("it is over 1 MB. Pass its data as args");
  const text = decodeText(await files.read(path).catch(unreadable));
  return { name: readMeta(text, path).name, text, path, isPersons };
}

/** Its file is read again, since it may have been edited after the session began. */
export async function loadSaved(host: Host, { name, path, text, trusted }: SavedWorkflow): Promise<Script> {
  return path ? { ...(await loadFile(host, path, trusted)), name } : { name, text, isPersons: true };
}

/** What errors call the script. */
export function fileOf({ name, path }: Script): string {
  return path ?? `${name}.js`;
}

/** Models often send an object as its JSON. Other text stays text. */
export function parsedArgs(args: unknown): unknown {
  if (typeof args !== "string" || !/^\s*[[{"]/.test(args)) return args;
  try {
    return JSON.parse(args);
  } catch {
    return args;
  }
}
