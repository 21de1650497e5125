import {
  CoveyError,
  codeOf,
  type Diagnostic,
  type OpenSessionOptions,
  type Session,
  type SessionClient,
  type SessionEvent,
  type SlashCommand,
} from "@covey/contracts";
import { HOOKS } from "@covey/internal";
import { type AttachedSession, attachToSession, sessionClient, unfinishedAgents } from "@covey/services";
import { Chat } from "./chat/chat.js";
import { handleKey } from "./chat/key-map.js";
import { drawChat } from "./chat/layout.js";
import type { ChatOptions } from "./chat/options.js";
import { commandHints, findCommand } from "./commands/commands.js";
import { History } from "./input/history.js";
import { Screen } from "./screen.js";
import type { TerminalOptions } from "./terminal/terminal.js";
import { paragraph } from "./text/wrap.js";

/** The session that was open when the person left. */
export interface Farewell {
  sessionId: string;
  /** Agents that will go on when it is resumed. */
  unfinished: number;
  /** Another process holds it, and goes on. */
  goesOn?: boolean;
  /** It is still open, for the caller to close. */
  detached?: { client: SessionClient };
}

/** The terminal UI. It takes the terminal when it is made, and `close` gives it back. */
export class TerminalUi {
  /** What went wrong while the session closed. There was no screen left to show it on, so print it after `close`. */
  readonly closingDiagnostics: Diagnostic[] = [];
  readonly #screen: Screen;
  readonly #ended: Promise<undefined>;
  #end: (error?: Error) => void = () => {};
  #chat: Chat | undefined;
  /** The session on screen, if it is another process's. */
  #attached: AttachedSession | undefined;
  /** Whose settings apply to the session on screen. */
  #configured: Pick<Session, "configuration"> | undefined;
  #isDetaching = false;
  /** The session that was left last. It holds its lease until this settles. */
  #closing: Promise<void> | undefined;

  constructor(options: TerminalOptions) {
    this.#ended = new Promise((resolve, reject) => {
      this.#end = (error) => (error ? reject(error) : resolve(undefined));
    });
    // The store may fail before `chat` has come to wait for the end.
    this.#ended.catch(() => {});
    this.#screen = new Screen(
      options,
      () => this.quit(),
      () => this.hangUp(),
    );
    this.#screen.terminal.enter();
  }

  /** A question before any session, such as whether to trust the project. Undefined if the person leaves. */
  choose<T>(question: { title: string; text: string; options: { label: string; value: T }[] }): Promise<T | undefined> {
    const body = (width: number): ReturnType<typeof paragraph> =>
      question.text ? paragraph(question.text, width) : [];
    return Promise.race([this.#screen.dialogs.choose({ ...question, body, escape: "quit" }), this.#ended]);
  }

  /** Asks for a line of text, again for as long as `take` throws. A `secret` is shown as dots. */
  ask<T>(
    question: { title: string; placeholder: string; secret?: boolean },
    take: (text: string) => T,
  ): Promise<T | undefined> {
    return Promise.race([this.#screen.dialogs.askUntil(question, take), this.#ended]);
  }

  /** Runs the conversation until the person leaves, and closes its session. Rejects if the store fails. */
  async chat(options: ChatOptions): Promise<Farewell> {
    const history = new History(options.covey.configuration.paths, this.#screen.env);
    await history.load();
    const first = await (options.attached
      ? this.#attach(options, history, options.attached)
      : this.#open(options, history, options.session, options.task));
    const failure = await this.#ended.catch((error: unknown) => error);
    const chat = this.#chat ?? first;
    const { id, agents } = chat.client.state;
    const farewell = {
      sessionId: id,
      unfinished: unfinishedAgents(agents).length,
      goesOn: this.#attached !== undefined,
    };
    this.#screen.show(undefined);
    if (this.#isDetaching && !chat.context.leave && !failure) {
      chat.stopWatching();
      return { ...farewell, detached: { client: chat.client } };
    }
    await this.#closeChat(chat, (diagnostic) => this.closingDiagnostics.push(diagnostic));
    if (failure) throw failure;
    return farewell;
  }

  /** Shows a line in the conversation, such as what a plugin wrote to the console. */
  notify(text: string): void {
    this.#chat?.remark(text);
  }

  /** Ends `chat`, or the question that is open. */
  quit(): void {
    this.#end();
  }

  /** The terminal has gone. With the setting `keepRunning` that detaches, and otherwise it quits. Says which. */
  hangUp(): boolean {
    this.#isDetaching ||= this.#configured?.configuration.settings.keepRunning === true;
    this.#end();
    return this.#isDetaching;
  }

  close(): void {
    this.#screen.close();
  }

  /** The old session is closed only once the new one is open, so a failure costs nothing. */
  async #open(
    options: ChatOptions,
    history: History,
    sessionOptions: OpenSessionOptions,
    task?: string,
    onOpen?: (session: Session) => void,
  ): Promise<Chat> {
    await this.#closing?.catch(() => {});
    // These are the events from before there is a client to hear them, such as a plugin's fault at start.
    let early: SessionEvent[] | undefined = [];
    const onEvent = (event: SessionEvent): void => {
      if (event.type === "fatal") this.#end(new CoveyError(event.message));
      else early?.push(event);
    };
    const { covey } = options;
    let session: Session;
    try {
      session = await covey.openSession({ ...sessionOptions, interactive: true, waitForLimits: true, onEvent });
      onOpen?.(session);
    } catch (error) {
      const { resume } = sessionOptions;
      // The flags that the command was given could not apply there, so only `/resume` attaches by itself.
      const isElsewhere = this.#chat && resume && codeOf(error) === "session_busy";
      const attached = isElsewhere && (await attachToSession(covey.configuration.paths.coveyHome, resume));
      if (attached) return this.#attach(options, history, attached);
      throw error;
    }
    const client = sessionClient(covey, session);
    const commands = await client.request("commands", {});
    this.#attached = undefined;
    const opened = this.#newChat(options, history, client, commands, { session });
    for (const event of early) opened.handleEvent(event);
    early = undefined;
    return this.#show(opened, task);
  }

  async #attach(options: ChatOptions, history: History, client: AttachedSession): Promise<Chat> {
    const commands = await client.request("commands", {});
    this.#attached = client;
    const shown = this.#show(this.#newChat(options, history, client, commands, { leave: () => client.leave() }));
    client.on((event) => {
      if (this.#attached !== client || (event.type !== "closed" && event.type !== "fatal")) return;
      this.#attached = undefined;
      this.#end(event.type === "fatal" ? new CoveyError(event.message) : undefined);
    });
    return shown;
  }

  #newChat(
    options: ChatOptions,
    history: History,
    client: SessionClient,
    commands: readonly SlashCommand[],
    { session, leave }: { session?: Session; leave?(): void },
  ): Chat {
    this.#configured = session ?? options.covey;
    return new Chat(client, commands, {
      ...options,
      leave,
      userHome: options.covey.configuration.paths.userHome,
      screen: this.#screen,
      history,
      commandHints,
      findCommand,
      quit: () => this.quit(),
      detach: () => {
        if (!leave && !options.canDetach) throw new CoveyError(`${options.name} cannot detach from a terminal.`);
        this.#isDetaching = true;
        this.#end();
      },
      switchTo: async (next) => {
        const { id, resume, drop, ...flags } = options.session;
        // A new session takes this one's mode, and so must take its rules and guards too.
        const like = next.resume ? undefined : client.state.id;
        await this.#open(options, history, { ...flags, ...next, like, keep: "all" }, undefined, (other) => {
          // Using a service sets paused agents going.
          const isPaused = unfinishedAgents(client.state.agents).length > 0;
          if (!isPaused) session?.use(HOOKS)?.switches("from", next.resume ? "resume" : "clear");
          if (!next.resume) other.use(HOOKS)?.switches("to", "clear");
        });
      },
    });
  }

  async #show(opened: Chat, task?: string): Promise<Chat> {
    const previous = this.#chat;
    this.#chat = opened;
    opened.begin(task);
    this.#screen.show({
      handle: (key) => handleKey(opened, key),
      draw: (width, height) => drawChat(opened, width, height),
    });
    this.#closing = this.#closeChat(previous, (diagnostic) => opened.handleEvent({ type: "diagnostic", diagnostic }));
    await this.#closing;
    return opened;
  }

  async #closeChat(chat: Chat | undefined, report: (diagnostic: Diagnostic) => void): Promise<void> {
    chat?.client.on((event) => event.type === "diagnostic" && report(event.diagnostic));
    await chat?.close();
  }
}
