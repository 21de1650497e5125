// What a person does with the worktrees of one session's children. The root's model hears of each change.
import {
  type ChildWorktree,
  type Covey,
  CoveyError,
  type KeptWorktree,
  type LandingReport,
  type MethodResult,
  messageOf,
  type Session,
} from "@covey/contracts";
import { formatLanding, HOOKS } from "@covey/internal";
import { type LandOptions, WorktreeActions } from "../worktrees/worktrees.js";

const MAX_PATCH_CHARS = 1_000_000;
/** A binary file's encoded content. No line of it starts as the next file's header does. */
const BINARY_BODY = /(?<=\nGIT binary patch\n)[\s\S]*?(?:\n(?=diff --git )|$)/g;

export class ChildWorktrees {
  readonly #ports: Covey["ports"];
  readonly #session: Session;

  constructor(ports: Covey["ports"], session: Session) {
    this.#ports = ports;
    this.#session = session;
  }

  async states(agentIds: readonly string[]): Promise<ChildWorktree[]> {
    const kept = await this.#kept();
    const rows: ChildWorktree[] = [];
    // One at a time: each starts git, and there may be hundreds.
    for (const agentId of agentIds) {
      const { status, outcome } = this.#child(agentId);
      const worktree = kept.get(agentId);
      if (worktree)
        rows.push({ agentId, ...(status === "running" ? { state: "working" } : await this.#status(worktree)) });
      else if (status !== "running" && outcome?.facts?.worktreePath) rows.push({ agentId, state: "removed" });
    }
    return rows;
  }

  async diff(agentId: string): Promise<MethodResult<"diff">> {
    await this.#assertKept(agentId);
    const { patch, leftOut } = await this.#actions.diff(agentId);
    const text = new TextDecoder().decode(patch).replace(BINARY_BODY, "");
    const isCut = text.length > MAX_PATCH_CHARS;
    return { patch: isCut ? text.slice(0, MAX_PATCH_CHARS).toWellFormed() : text, isCut, leftOut };
  }

  async land(agentIds: readonly string[], options: LandOptions): Promise<LandingReport> {
    const session = this.#session;
    const names = agentIds.map((id) => this.#child(id).id).join(", ");
    if (!names) throw new CoveyError("Name the children to land.", { code: "usage" });
    // A child that mends a conflict wakes the root when it ends, which is before the report.
    await session.remind(`The user has begun to land the changes of ${names}. Do not land them yourself.`);
    try {
      const report = await this.#actions.land(session, agentIds, options);
      await session.remind(
        `The user's landing has ended. Read landed files again before you edit them.\n${formatLanding(report)}`,
      );
      return report;
    } catch (error) {
      const why = options.signal?.aborted ? "They stopped it." : messageOf(error);
      await session.remind(`The user's landing did not finish, and only some may have landed. ${why}`).catch(() => {});
      throw options.signal?.aborted ? new CoveyError("The landing was stopped.", { code: "stopped" }) : error;
    }
  }

  async discard(agentId: string): Promise<void> {
    await this.#assertKept(agentId);
    const [before] = await this.states([agentId]);
    const { path } = await this.#actions.discard(agentId);
    if (this.#session.configuration.hooks.some(({ event }) => event === "WorktreeRemove"))
      await this.#session.use(HOOKS)?.worktreeRemoved(path);
    const loss =
      before?.state === "landed"
        ? "What had landed stays."
        : "Its unlanded changes are gone: do not land or redo them unless asked.";
    await this.#session.remind(
      `The user discarded the worktree of ${agentId} (${this.#child(agentId).description}). ${loss}`,
    );
  }

  get #actions(): WorktreeActions {
    return new WorktreeActions({ ports: this.#ports, configuration: this.#session.configuration });
  }

  async #kept(): Promise<Map<string, KeptWorktree>> {
    const all = await this.#ports.worktrees.kept?.list(this.#session.configuration.paths.cwd);
    return new Map(all?.map((worktree) => [worktree.id, worktree]));
  }

  async #status(worktree: KeptWorktree): Promise<Omit<ChildWorktree, "agentId">> {
    try {
      const { state = "ready", reason } = (await this.#ports.worktrees.landings?.status(worktree)) ?? {};
      return { state, ...(reason && { reason }) };
    } catch (error) {
      return { state: "unreadable", reason: messageOf(error) };
    }
  }

  #child(agentId: string) {
    const child = this.#session.agent(agentId);
    if (!child?.parentId) throw new CoveyError(`This session has no child "${agentId}".`, { code: "usage" });
    return child;
  }

  async #assertKept(agentId: string): Promise<void> {
    const { description } = this.#child(agentId);
    if (!(await this.#kept()).has(agentId))
      throw new CoveyError(`"${description}" has no worktree.`, { code: "usage" });
  }
}
