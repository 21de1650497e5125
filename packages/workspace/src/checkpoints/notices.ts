// Tells agents which files changed under them. A notice waits in a note until its agent runs, and is worded only then:
// `sessions undo` opens a session without the rules that it was started with, and those decide what may be named.
import { relative } from "node:path";
import { type Agent, defineNote, type Host, z } from "@covey/contracts";
import { isWithin, shownName } from "@covey/internal";
import { changedFiles, redoNotice, rewindNotice, undoNotice } from "./prompts.js";

const MAX_NAMED = 50;
const MAX_STORED = 200;

const noticeSchema = z.object({
  id: z.string().optional(),
  kind: z.enum(["undo", "redo", "rewind"]),
  child: z.string().optional(),
  landings: z.array(z.string()).optional(),
  /** Absolute. */
  paths: z.array(z.string()),
  others: z.number().optional(),
});
type Notice = z.infer<typeof noticeSchema>;

export const UNTOLD = defineNote("checkpoints.untold", z.array(noticeSchema));

export class Notices {
  readonly #host: Host;
  /** The agents that this process has run. */
  readonly driven = new WeakSet<Agent>();

  constructor(host: Host) {
    this.#host = host;
  }

  async add(agent: Agent, notice: Notice): Promise<void> {
    const earlier = (UNTOLD.get(agent) ?? []).filter(({ id }) => id !== notice.id);
    await UNTOLD.set(agent, [...earlier, bounded(notice)]);
    if (agent.active && this.driven.has(agent)) await this.tell(agent);
  }

  async replace(agent: Agent, notices: readonly Notice[]): Promise<void> {
    const wanted = notices.filter(({ paths }) => paths.length > 0).map(bounded);
    if (wanted.length > 0 || UNTOLD.get(agent)) await UNTOLD.set(agent, wanted);
  }

  async tell(agent: Agent): Promise<void> {
    const visible = await this.namesFor(agent);
    const texts = (UNTOLD.get(agent) ?? []).map(({ kind, child, landings = [], paths, others = 0 }) => {
      const names = visible(paths);
      const files = changedFiles(names.slice(0, MAX_NAMED), others + Math.max(0, names.length - MAX_NAMED));
      if (kind === "rewind") return rewindNotice(files);
      return kind === "undo" ? undoNotice(files, child, landings) : redoNotice(files, landings);
    });
    if (texts.length === 0) return;
    const text = `<system-reminder>${texts.join("\n\n").replaceAll("<", "&lt;")}</system-reminder>`;
    const id = `checkpoints:${agent.state.seq}`;
    await Promise.all([
      agent.post({ id, kind: "reminder", quiet: true, content: [{ type: "text", text }] }),
      UNTOLD.set(agent, []),
    ]);
  }

  /** Gives those of the paths that no rule keeps from the agent, as it would write them. */
  async namesFor({ state: { spec } }: Agent): Promise<(paths: readonly string[]) => string[]> {
    const isDenied = await this.#host.permissions.deniedFiles(spec);
    return (paths) =>
      paths.flatMap((path) =>
        isDenied(path) ? [] : shownName(isWithin(path, spec.cwd) ? relative(spec.cwd, path) : path),
      );
  }
}

function bounded(notice: Notice): Notice {
  return { ...notice, paths: notice.paths.slice(0, MAX_STORED), others: Math.max(0, notice.paths.length - MAX_STORED) };
}
