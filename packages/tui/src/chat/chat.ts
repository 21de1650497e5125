import { type Covey, codeOf, messageOf, type Session, type SessionEvent, type SessionOptions } from "@covey/contracts";
import { SessionWatch, type Tone } from "@covey/services";
import { commandHints, findCommand } from "../commands/commands.js";
import type { Dialogs } from "../dialogs/dialogs.js";
import { Composer } from "../input/composer.js";
import type { History } from "../input/history.js";
import { projectFiles } from "../input/project-files.js";
import type { Screen } from "../screen.js";
import type { Line } from "../text/line.js";
import { TranscriptView } from "../transcript/transcript-view.js";
import { ApprovalQueue } from "./approval-queue.js";
import { ChildList } from "./child-list.js";
import type { ChatOptions } from "./options.js";
import { welcomeLines } from "./welcome.js";

interface Setting extends ChatOptions {
  screen: Screen;
  history: History;
  quit(): void;
  switchTo(options: SessionOptions): Promise<void>;
}

/** One session on screen: what the person looks at and types, and what they can ask of the session. */
export class Chat {
  readonly session: Session;
  readonly setting: Setting;
  readonly watch: SessionWatch;
  readonly composer: Composer;
  readonly children: ChildList;
  readonly approvals: ApprovalQueue;
  readonly main: TranscriptView;
  /** Only a session that began in `bypassPermissions` can return to it. */
  readonly mayBypass: boolean;
  /** The child whose transcript is open in place of the conversation. */
  opened: TranscriptView | undefined;
  focus: "input" | "children" = "input";
  /** The person has turned from the draft or the tree to an approval, and goes back when none is left. */
  isAnswering = false;
  expanded = false;
  showsSidebar = true;
  /** Said in the status line, until the next key. */
  flash: string | undefined;
  contextWindow: number | undefined;
  batch: { progress: string; controller: AbortController } | undefined;
  /** The child that a click on this cell means. */
  childAt: (row: number, column: number) => string | undefined = () => undefined;
  #sending = 0;

  constructor(session: Session, setting: Setting) {
    const { covey, screen, history } = setting;
    this.session = session;
    this.setting = setting;
    this.mayBypass = session.describe().mode === "bypassPermissions";
    this.watch = new SessionWatch(session, this.changed);
    this.children = new ChildList(this.watch);
    this.approvals = new ApprovalQueue(this);
    this.main = new TranscriptView(this.watch, this.watch.rootId, (width): Line[] => welcomeLines(setting, width));
    this.composer = new Composer({
      history,
      commands: () => commandHints(covey.configuration.skills),
      files: () => projectFiles(covey.ports.shell, this.cwd),
      submit: (text) => this.#submit(text),
      changed: () => screen.frames.now(),
    });
  }

  get covey(): Covey {
    return this.setting.covey;
  }

  get dialogs(): Dialogs {
    return this.setting.screen.dialogs;
  }

  get cwd(): string {
    return this.covey.configuration.paths.cwd;
  }

  /** Whether there is a turn to interrupt. */
  get isBusy(): boolean {
    return this.#sending > 0 || this.watch.root.status === "running";
  }

  changed = (): void => this.setting.screen.frames.soon();

  /** Sends the first task, or carries on what a resumed session had left unfinished. */
  begin(task: string | undefined): void {
    this.#measureContext();
    if (task) this.#submit(task);
    else if (this.watch.agents.some(({ status }) => status === "running")) {
      this.attempt(() => this.session.carryOn({ until: "turn" }));
    }
  }

  hear(event: SessionEvent): void {
    if (event.type === "approval" || event.type === "approval_closed") this.approvals.update();
    if (event.type === "diagnostic") {
      const { path, message, severity } = event.diagnostic;
      this.remark(`${path}: ${message}`, severity);
    }
    if (event.type === "entry" && event.entry.type === "changed" && event.entry.spec.model) this.#measureContext();
  }

  remark(text: string, tone?: Tone): void {
    this.watch.transcript(this.watch.rootId).remark(text, tone);
    this.changed();
  }

  /** Runs what the person asked for, and tells them if it fails. */
  async attempt(action: () => unknown): Promise<void> {
    try {
      await action();
    } catch (error) {
      if (codeOf(error) === "closed" || codeOf(error) === "stopped") return;
      this.remark(messageOf(error), "error");
      if (this.opened || !this.main.viewport.isFollowing) this.flash = messageOf(error);
    } finally {
      this.changed();
    }
  }

  openChild(agentId: string): void {
    this.children.selectedId = agentId;
    this.focus = "children";
    if (this.opened?.agentId !== agentId) this.opened = new TranscriptView(this.watch, agentId);
  }

  /** Back to the conversation, whose draft and place were never touched. */
  returnToInput(): void {
    this.opened = undefined;
    this.focus = "input";
  }

  close(): Promise<void> {
    this.watch.close();
    return this.session.close();
  }

  #submit(text: string): void {
    const command = findCommand(text);
    this.main.viewport.jump("end");
    this.attempt(() => (command ? command(this) : this.#send(text)));
  }

  async #send(text: string): Promise<void> {
    this.#sending++;
    try {
      await this.session.send(text, { until: "turn" });
    } catch (error) {
      if (this.composer.isEmpty) this.composer.load(text);
      throw error;
    } finally {
      this.#sending--;
    }
  }

  async #measureContext(): Promise<void> {
    // A model that cannot be described says why when it is called.
    this.contextWindow = await this.session.contextWindow().catch(() => undefined);
    this.changed();
  }
}
