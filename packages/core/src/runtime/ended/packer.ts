// A snapshot's text is three lines: a checksum, the head, and the body. The last two are JSON.
import { hash } from "node:crypto";
import type { AgentSpec, Prompt } from "@covey/contracts";
import { digest, estimateText, type Spill } from "@covey/internal";
import type { Folded } from "../../kernel/agent.js";
import { initialState, type State } from "../../kernel/state.js";
import { familyOf, HEAD_FIELDS, type Head, PackedState } from "./packed-state.js";

/** Raise it when the fold gives another state for the same log. Older snapshots are then made anew. */
const VERSION = 1;

/** More than one, since a loop may read a large state, such as a workflow's, between those of its children. */
const KEPT_UNPACKED = 8;

/** Siblings mostly agree in these, and then share one object. */
const SHARED_FIELDS = ["type", "model", "modelSettings", "ceiling", "cwd", "extras"] as const;

/** What the body holds in another form, or leaves out since an ended child has none. */
const NOT_PLAIN = ["inbox", "open", "notes", "toolsUsed", "messages", "jobs", "approvals", "rewindPoints"];
const NOT_IN_BODY: ReadonlySet<string> = new Set([...HEAD_FIELDS, ...NOT_PLAIN]);

interface Body {
  plain: Partial<State>;
  inbox: Parameters<State["inbox"]["set"]>[];
  open: Parameters<State["open"]["set"]>[];
  notes: { name: string; value?: unknown }[];
  toolsUsed: string[];
  keys: string[];
}

/** Turns the states of one session's ended children into snapshots, and back. */
export class Packer {
  readonly #spill: Spill;
  /** A snapshot names its prompt by a digest. The prompt itself comes from the log of any agent that has it. */
  readonly #prompts = new Map<string, Prompt>();
  readonly #digests = new WeakMap<Prompt, string>();
  readonly #lastSeen = new Map<string, { json: string | undefined; value: unknown }>();
  /** The last that were read, the latest last. */
  readonly #unpacked = new Map<PackedState, Folded>();

  /** Without `spill`, bodies stay in memory as text. */
  constructor(spill: Spill = (text) => () => text) {
    this.#spill = spill;
  }

  pack(agentId: string, folded: Folded): { packed: PackedState; text: string } {
    const { state } = folded;
    const head = JSON.stringify({
      ...Object.fromEntries(HEAD_FIELDS.map((field) => [field, state[field]])),
      spec: { ...state.spec, prompt: this.learn(state.spec.prompt) },
      status: state.outcome?.status,
      contextSavedTokens: contextSaved(state),
      noteNames: [...new Set([...state.notes.keys()].map(familyOf))],
    });
    const body = JSON.stringify(bodyOf(folded));
    const lines = `${head}\n${body}`;
    return { packed: this.#packed(JSON.parse(head), body), text: `${checksum(agentId, lines)}\n${lines}` };
  }

  /** Undefined if the snapshot is damaged or of another version, or its prompt is not known yet. */
  read(agentId: string, text: string): PackedState | undefined {
    const headAt = text.indexOf("\n") + 1;
    if (text.slice(0, headAt - 1) !== checksum(agentId, text.slice(headAt))) return undefined;
    const bodyAt = text.indexOf("\n", headAt) + 1;
    const head = JSON.parse(text.slice(headAt, bodyAt));
    return this.#prompts.has(head.spec.prompt) ? this.#packed(head, text.slice(bodyAt)) : undefined;
  }

  /** Gives the prompt's digest. */
  learn(prompt: Prompt): string {
    const name = this.#digests.get(prompt) ?? digest(prompt);
    this.#digests.set(prompt, name);
    if (!this.#prompts.has(name)) this.#prompts.set(name, prompt);
    return name;
  }

  #packed(head: Head, body: string): PackedState {
    const spec: Record<keyof AgentSpec, unknown> = head.spec as never;
    spec.prompt = this.#prompts.get(String(spec.prompt));
    for (const field of SHARED_FIELDS) if (field in spec) spec[field] = this.#shared(field, spec[field]);
    head.noteNames = this.#shared("noteNames", head.noteNames);
    return new PackedState(head, this.#spill(body), this.#unpack);
  }

  #shared<Value>(field: string, value: Value): Value {
    const json = JSON.stringify(value);
    const last = this.#lastSeen.get(field);
    if (last?.json === json) return last.value as Value;
    this.#lastSeen.set(field, { json, value });
    return value;
  }

  readonly #unpack = (packed: PackedState): Folded => {
    const known = this.#unpacked.get(packed);
    // One that an agent has taken back and added to is no longer this snapshot's.
    const folded = known?.state.seq === packed.head.seq ? known : foldedOf(packed.head, JSON.parse(packed.readBody()));
    this.#unpacked.delete(packed);
    this.#unpacked.set(packed, folded);
    const [oldest] = this.#unpacked.keys();
    if (oldest && this.#unpacked.size > KEPT_UNPACKED) this.#unpacked.delete(oldest);
    return folded;
  };
}

/** The tokens that a child worked through and its parent never had to hold. */
export function contextSaved({ parentId, workedTokens, outcome }: State): number {
  return parentId === null ? 0 : Math.max(0, workedTokens - estimateText(outcome?.text ?? ""));
}

function checksum(agentId: string, lines: string): string {
  return `${VERSION} ${agentId} ${hash("sha1", lines, "base64url")}`;
}

/** The answer is mostly the last text and the last reply too, and is then written once. */
function bodyOf({ state, keys }: Folded): Body {
  const { outcome, lastText, lastReply } = state;
  const unlessAnswer = (text: string): string => (text === outcome?.text ? undefined : text) as string;
  return {
    plain: {
      ...Object.fromEntries(Object.entries(state).filter(([field]) => !NOT_IN_BODY.has(field))),
      lastText: unlessAnswer(lastText),
      lastReply: lastReply && { ...lastReply, text: unlessAnswer(lastReply.text) },
    },
    inbox: [...state.inbox],
    open: [...state.open],
    notes: Array.from(state.notes, ([name, value]) => ({ name, value })),
    toolsUsed: [...state.toolsUsed],
    keys: [...keys],
  };
}

function foldedOf(head: Head, { plain, inbox, open, notes, toolsUsed, keys }: Body): Folded {
  const { parentId, spec } = head;
  const state = initialState({ entry: { type: "created", parentId, spec }, at: head.createdAt });
  const answer = plain.outcome?.text ?? "";
  for (const field of HEAD_FIELDS) Reflect.set(state, field, head[field]);
  Object.assign(state, plain);
  state.lastText = plain.lastText ?? answer;
  state.lastReply &&= { ...state.lastReply, text: state.lastReply.text ?? answer };
  for (const [id, mail] of inbox) state.inbox.set(id, mail);
  for (const [id, call] of open) state.open.set(id, call);
  for (const { name, value } of notes) state.notes.set(name, value);
  for (const name of toolsUsed) state.toolsUsed.add(name);
  return { state, keys: new Set(keys) };
}
