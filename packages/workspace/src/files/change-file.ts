import { CoveyError, type Display, messageOf, type ToolContext, type ToolOutput, textOutput } from "@covey/contracts";
import { type Caller, pathToOpen, shownPath } from "../paths.js";
import { writeToView } from "../views.js";
import { explainingFailure } from "./failures.js";
import { fileDiff } from "./file-diff.js";
import { fingerprintOf, MAX_WHOLE_BYTES, noteSeen, requireSeen, type Snapshot, takeSnapshot } from "./freshness.js";

export interface Changed {
  bytes: Uint8Array;
  report: string;
  /** What to compare for the person, before and after, if not the file's lines. */
  texts?: [string, string];
}

/** Works out a file's new content from its present one, which is undefined if there is no file yet. */
export type Change = (old: Snapshot | undefined, shown: string) => Promise<Changed>;

/** Applies changes to files, one at a time for each file, whichever agents make them. */
export class FileChanger {
  readonly #queues = new Map<string, Promise<unknown>>();

  apply(path: string, context: ToolContext, change: Change): Promise<ToolOutput> {
    return explainingFailure("write", path, async () => {
      const real = await fileToChange(path, context);
      return this.#queued(real, () => checkAndWrite(real, context, change));
    });
  }

  /** Throws if the change could not be made. Only a file that the agent has read is shown. */
  async preview(path: string, caller: Caller, change: Change): Promise<Display | undefined> {
    const planning = async (): Promise<Plan> => plan(await fileToChange(path, caller), caller, change);
    const planned = await explainingFailure("write", path, planning).catch((cause: unknown) => {
      throw new CoveyError(messageOf(cause), { code: "will_fail", cause });
    });
    const text = "The file exists, and its present lines cannot be shown beside these.";
    return (await displayOf(planned)) ?? (planned.old && { text });
  }

  async #queued<T>(path: string, work: () => Promise<T>): Promise<T> {
    const result = (this.#queues.get(path) ?? Promise.resolve()).then(work, work);
    this.#queues.set(path, result);
    try {
      return await result;
    } finally {
      if (this.#queues.get(path) === result) this.#queues.delete(path);
    }
  }
}

type Plan = Changed & { old: Snapshot | undefined; shown: string };

async function fileToChange(path: string, caller: Caller): Promise<string> {
  if (path.endsWith("/")) throw new CoveyError(`${path} names a folder. Give the path of a file.`);
  return pathToOpen(path, caller);
}

async function plan(real: string, context: Caller, change: Change): Promise<Plan> {
  const { files } = context.host.ports;
  const shown = shownPath(real, context);
  const info = await files.stat(real);
  if (info && info.kind !== "file") {
    throw new CoveyError(
      `${shown} is ${info.kind === "folder" ? "a folder" : "a pipe, socket or device"}, not a file.`,
    );
  }
  const old = info && (await takeSnapshot(files, real, info));
  if (old) requireSeen(context.agent, real, old);
  return { ...(await change(old, shown)), old, shown };
}

/** A new file's lines are those of the call, and are not stored twice. */
async function displayOf({ old, shown, bytes, texts }: Plan): Promise<Display | undefined> {
  const [before = old?.bytes, after = bytes] = texts?.map((text) => Buffer.from(text)) ?? [];
  const diff = old?.whole && before && (await fileDiff(shown, before, after));
  return diff ? { diff } : undefined;
}

async function checkAndWrite(real: string, context: ToolContext, change: Change): Promise<ToolOutput> {
  const { files } = context.host.ports;
  const planned = await plan(real, context, change);
  const { bytes, report } = planned;
  context.signal.throwIfAborted();
  await files.write(real, bytes);
  await writeToView(real, bytes, context).catch(() => {});
  if (bytes.length <= MAX_WHOLE_BYTES) noteSeen(context.agent, real, fingerprintOf(bytes));
  const display = await displayOf(planned);
  return { ...textOutput(report), ...(display && { display }) };
}
