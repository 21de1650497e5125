import {
  type ClientEvent,
  type ContextUsage,
  codeOf,
  messageOf,
  type PermissionMode,
  type ProfileSummary,
  type SessionClient,
  type SessionOptions,
  type SlashCommand,
} from "@covey/contracts";
import { formatPause } from "@covey/internal";
import { type LiveTranscript, SessionView, unfinishedAgents } from "@covey/services";
import type { Dialogs } from "../dialogs/dialogs.js";
import type { CommandHint } from "../input/completion.js";
import { Composer } from "../input/composer.js";
import type { History } from "../input/history.js";
import type { Screen } from "../screen.js";
import type { Line } from "../text/line.js";
import { TranscriptView } from "../transcript/transcript-view.js";
import { ApprovalQueue } from "./approval-queue.js";
import { batchRemark } from "./batch-remark.js";
import { ChildList } from "./child-list.js";
import type { ChatOptions } from "./options.js";
import { welcomeLines } from "./welcome.js";

const NOTICED_MS = 100;

/** All that a chat has besides its client. None of it is of the session, which may run in another process. */
interface ChatContext extends Pick<ChatOptions, "name" | "notices"> {
  userHome: string;
  screen: Screen;
  history: History;
  commandHints(chat: Chat): CommandHint[];
  findCommand(chat: Chat, text: string): (() => unknown) | undefined;
  quit(): void;
  detach(): void;
  /** Present if the session is another process's. */
  leave?(): void;
  switchTo(options: SessionOptions): Promise<void>;
}

/** One session on screen: what the person looks at and types, and what they can ask of the session. */
export class Chat {
  readonly client: SessionClient;
  readonly context: ChatContext;
  readonly sessionView: SessionView;
  readonly composer: Composer;
  readonly children: ChildList;
  readonly approvals: ApprovalQueue;
  readonly main: TranscriptView;
  /** Only a session that began in `bypassPermissions` can return to it. */
  readonly mayBypass: boolean;
  /** The child whose transcript is open in place of the conversation. */
  opened: TranscriptView | undefined;
  focus: "input" | "children" = "input";
  /** The focus has moved from the draft or the tree to an approval. It moves back when none is left. */
  isAnswering = false;
  expanded = false;
  /** As the person has chosen. Until they do, the layout decides. */
  sidebarChoice: boolean | undefined;
  /** As last drawn. */
  showsSidebar = false;
  /** Shown above the status line, until the next key. */
  statusMessage: string | undefined;
  /** As last measured. The root's own count is newer, once it has one. */
  usage: ContextUsage | undefined;
  /** When the person last sent a prompt here. */
  promptedAt = 0;
  branch: string | null = null;
  /** The mode that a session in another process has yet to confirm. A second key press goes on from it. */
  askedMode: PermissionMode | undefined;
  /** The slash command that is running. */
  working: string | undefined;
  /** The text that was last refused as an unknown command. */
  unknownCommand: string | undefined;
  /** The session's slash commands. The UI has more of its own. */
  commands: readonly SlashCommand[];
  /** What the landing that the person began is doing. */
  landing: string | undefined;
  /** The child that a click on this cell means. */
  childAt: (row: number, column: number) => string | undefined = () => undefined;
  #sending = 0;
  #unsubscribe: (() => void) | undefined;

  constructor(client: SessionClient, commands: readonly SlashCommand[], context: ChatContext) {
    const { userHome, screen, history } = context;
    this.client = client;
    this.context = context;
    this.commands = commands;
    this.mayBypass = client.state.mode === "bypassPermissions";
    this.sessionView = new SessionView(client, this.changed);
    this.children = new ChildList(this.sessionView);
    this.approvals = new ApprovalQueue({
      client,
      screen,
      runAction: (action) => this.runAction(action),
      onEmpty: () => {
        this.isAnswering = false;
      },
    });
    this.main = new TranscriptView(this.sessionView, this.sessionView.rootId, (width): Line[] =>
      welcomeLines(context, this.cwd, width),
    );
    this.composer = new Composer({
      history,
      commands: () => context.commandHints(this),
      files: () => client.request("files", {}).catch(() => []),
      folders: { cwd: this.cwd, userHome },
      submit: (text, isPasted) => this.#submit(text, isPasted),
      warn: (text) => {
        this.statusMessage = text;
      },
      changed: () => screen.frames.now(),
    });
  }

  get dialogs(): Dialogs {
    return this.context.screen.dialogs;
  }

  get cwd(): string {
    return this.client.state.cwd;
  }

  /** Whether there is a turn to interrupt. */
  get isBusy(): boolean {
    return this.#sending > 0 || this.sessionView.root.status === "running";
  }

  changed = (): void => this.context.screen.frames.soon();

  /** Sends the first task, or carries on what a resumed session had left unfinished. */
  begin(task: string | undefined): void {
    this.#unsubscribe = this.client.on((event) => this.handleEvent(event));
    this.#readBranch();
    this.approvals.update();
    if (task) this.#submit(task);
    else if (!this.context.leave && unfinishedAgents(this.sessionView.agents).length > 0) {
      this.runAction(() => this.client.request("carryOn", { until: "turn" }));
    }
    this.#measureContext();
  }

  handleEvent(event: ClientEvent): void {
    if (event.type === "approval" || event.type === "approval_closed") this.approvals.update();
    if (event.type === "paused") this.remark(formatPause(event.pause), "warning");
    if (event.type === "batch_item") this.remark(...batchRemark(event));
    if (event.type === "landing_progress" && this.landing) this.landing = event.text;
    if (event.type === "diagnostic") {
      const { path, message, severity } = event.diagnostic;
      this.remark(`${path}: ${message}`, severity);
    }
    if (event.type === "tool" && event.source === "root" && event.output && event.call.name === "Bash")
      this.#readBranch();
    if (event.type !== "entry" || event.agentId !== this.sessionView.rootId) return;
    const { entry } = event;
    if (entry.type === "mail" && entry.mail.kind === "prompt") this.promptedAt = event.at;
    if (entry.type === "mail" && (entry.mail.shell || entry.mail.kind === "prompt")) this.#readBranch();
    if (entry.type === "compacted" || entry.type === "rewound" || (entry.type === "changed" && entry.spec.model))
      this.#measureContext();
  }

  /** Shows that a command is at work, once it has taken long enough to notice. */
  async whileWorking<T>(name: string, work: Promise<T>): Promise<T> {
    const timer = setTimeout(() => {
      this.working = name;
      this.changed();
    }, NOTICED_MS);
    try {
      return await work;
    } finally {
      clearTimeout(timer);
      if (this.working === name) this.working = undefined;
    }
  }

  remark(...remark: Parameters<LiveTranscript["remark"]>): void {
    this.sessionView.transcript(this.sessionView.rootId).remark(...remark);
    this.changed();
  }

  /** Runs what the person asked for, and tells them if it fails. */
  async runAction(action: () => unknown): Promise<void> {
    try {
      await action();
    } catch (error) {
      if (codeOf(error) === "closed" || codeOf(error) === "stopped") return;
      this.remark(messageOf(error), "error");
      if (this.opened || !this.main.viewport.isFollowing) this.statusMessage = messageOf(error);
    } finally {
      this.changed();
    }
  }

  openChild(agentId: string): void {
    this.children.selectedId = agentId;
    this.focus = "children";
    if (this.opened?.agentId !== agentId) this.opened = new TranscriptView(this.sessionView, agentId);
  }

  /** Back to the conversation, whose draft and place were never touched. */
  returnToInput(): void {
    this.opened = undefined;
    this.focus = "input";
  }

  /** Reads settings, profiles and skills again. */
  async reload(): Promise<ProfileSummary[]> {
    const profiles = await this.client.request("profiles", {});
    this.commands = await this.client.request("commands", {});
    return profiles;
  }

  stopWatching(): void {
    this.#unsubscribe?.();
    this.sessionView.close();
  }

  async close(): Promise<void> {
    this.stopWatching();
    if (this.context.leave) this.context.leave();
    else await this.client.request("close", {});
  }

  #submit(text: string, isPasted = false): void {
    const command = isPasted ? undefined : this.context.findCommand(this, text);
    this.unknownCommand = undefined;
    this.main.viewport.jump("end");
    this.runAction(() => (command ? command() : this.#send(text)));
  }

  async #send(text: string): Promise<void> {
    this.#sending++;
    // The next Tab is about the new work, and a key meant for that must not reach a child that was chosen long before.
    this.children.selectedId = undefined;
    try {
      const images = this.composer.imagesIn(text);
      const prompt = images.length > 0 ? [{ type: "text" as const, text }, ...images] : text;
      await this.client.request("send", { prompt, until: "turn" });
    } catch (error) {
      if (this.composer.isEmpty) this.composer.load(text);
      throw error;
    } finally {
      this.#sending--;
    }
  }

  async #measureContext(): Promise<void> {
    // A model that cannot be described says why when it is called.
    this.usage = await this.client.request("context", {}).catch(() => undefined);
    this.changed();
  }

  async #readBranch(): Promise<void> {
    this.branch = await this.client.request("branch", {}).catch(() => null);
    this.changed();
  }
}
