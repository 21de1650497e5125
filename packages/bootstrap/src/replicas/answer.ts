import { isDeepStrictEqual } from "node:util";
import {
  type ApprovalAnswer,
  approvalAnswerSchema,
  CoveyError,
  codeOf,
  type Ports,
  type ResumeOptions,
  type Session,
} from "@covey/contracts";
import { assertMetadata, type Cursor, openCursor, pause } from "@covey/internal";
import type { Messages } from "./messages.js";
import { finish, type Resume } from "./recovery.js";
import { stored } from "./relay.js";

const RETRY_MS = 200;
/** With channels, longer than a silent holder keeps its lease by default. Without, long enough for one that is closing. */
const PATIENCE_MS = { withChannels: 45_000, without: 3000 };

interface Context {
  ports: Ports;
  messages: Messages;
  resume: Resume;
  closed: AbortSignal;
}

/** Sends an answer to the session's holder, or with none becomes the holder. The log says whether it was taken. */
export async function answer(
  { ports: { store, clock }, messages, resume, closed }: Context,
  { sessionId, requestId, given }: { sessionId: string; requestId: string; given: ApprovalAnswer },
  options: ResumeOptions,
): Promise<void> {
  const { data, error } = approvalAnswerSchema.safeParse(given);
  if (error)
    throw new CoveyError('An answer must be { decision: "allow" } or { decision: "deny" }.', { code: "usage" });
  const wanted: ApprovalAnswer = JSON.parse(JSON.stringify(data));
  assertMetadata(await store.find(sessionId), options.metadata, sessionId);
  const request = new StoredRequest(await openCursor(store, sessionId), requestId);
  const deadline = clock.now() + (store.channels ? PATIENCE_MS.withChannels : PATIENCE_MS.without);
  let refusal: CoveyError | undefined;
  let wake = (): void => {};
  const cancel = await messages.on(sessionId, (message) => {
    if (message.type !== "answered" || message.requestId !== requestId) return;
    if (message.error) refusal = new CoveyError(message.error, { code: "not_waiting" });
    wake();
  });
  try {
    for (;;) {
      // The log is read after a refusal, whose cause may be that the same answer came first.
      const refused = refusal;
      if (await request.has(wanted)) return;
      if (refused) throw refused;
      if (clock.now() > deadline) {
        const message = `Session ${sessionId} is held by another process, which has not taken the answer. Answer it there, or try again.`;
        throw new CoveyError(message, { code: "session_busy" });
      }
      const isHeld = (await store.find(sessionId))?.live;
      const session = isHeld ? undefined : await resume(sessionId, options).catch(unlessBusy);
      if (session) {
        refusal = await answerHere(session, requestId, wanted);
        if (!refusal) return;
        continue;
      }
      const replied = new Promise<void>((resolve) => {
        wake = resolve;
      });
      await messages.send(sessionId, { type: "answer", requestId, answer: wanted });
      await pause(clock, RETRY_MS, closed, replied);
    }
  } finally {
    cancel();
  }
}

function unlessBusy(error: unknown): undefined {
  if (codeOf(error) !== "session_busy") throw error;
}

/** Gives the refusal, if the request no longer waits. Otherwise the run goes on in the background. */
async function answerHere(session: Session, requestId: string, given: ApprovalAnswer): Promise<CoveyError | undefined> {
  const isWaiting = session.approvals().some(({ id }) => id === requestId);
  try {
    await (isWaiting ? session.answer(requestId, given) : stored(session));
  } catch (error) {
    await session.close();
    throw error;
  }
  // A run that cannot go on stays unfinished, and `recover` says why.
  finish(session).catch(() => {});
  return isWaiting ? undefined : notWaiting(requestId, "it was answered, or its agent has stopped");
}

/** What a session's logs say of one request, read a little further each time. */
class StoredRequest {
  readonly #cursor: Cursor;
  readonly #id: string;
  #isAsked = false;
  #answer: ApprovalAnswer | undefined;

  constructor(cursor: Cursor, id: string) {
    this.#cursor = cursor;
    this.#id = id;
  }

  /** False while it waits. Throws if it was never made, or has another answer. */
  async has(wanted: ApprovalAnswer): Promise<boolean> {
    for await (const record of this.#cursor.unread()) {
      this.#cursor.advance(record);
      const { entry } = record;
      if (entry.type === "asked" && entry.request.id === this.#id) this.#isAsked = true;
      if (entry.type === "answered" && entry.id === this.#id) this.#answer = entry.answer;
    }
    if (!this.#isAsked) throw notWaiting(this.#id, "this session has made no such request");
    if (this.#answer && !isDeepStrictEqual(this.#answer, wanted)) throw notWaiting(this.#id, "it has another answer");
    return this.#answer !== undefined;
  }
}

function notWaiting(requestId: string, why: string): CoveyError {
  return new CoveyError(`No approval ${JSON.stringify(requestId)} is waiting: ${why}.`, { code: "not_waiting" });
}
