// Random edits by several agents and a person, with undo, redo and real SIGKILLs, against a model of what must result.
// `UNDO_RUNS=50` runs that many seeds.
import { chmodSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { bash, call, delegate, type Reply, together } from "@covey/testing";
import { expect, test } from "vitest";
import { opaque, snapshot } from "../../bootstrap/test/undo-site.js";
import { Dice } from "../../testing/src/ports/random.js";
import { BYPASS, range, until, type Workspace, workspace } from "./harness.js";

const SEEDS = range(Number(process.env.UNDO_RUNS ?? 1));
const STEPS = 14;
const SESSION = "0b0b0b0b-0b0b-4b0b-8b0b-0b0b0b0b0b0b";
const TEXTS = { "a.txt": "\n", "src/é b.txt": "\r\n" };
/** Enough that a kill can fall among their writes. */
const BULK = 60;

/** A slot is what one edit changes: a line, a file's mode, a whole binary file, or a folder of files. "" is none. */
type State = Record<string, string>;
const LINES = Object.keys(TEXTS).flatMap((file) => range(5).map((line) => `${file}#${line}`));
const SLOTS = [...LINES, "mode", "one.bin", "deep/two.bin", "bulk", "bulk"] as [string, ...string[]];
const START: State = {
  ...Object.fromEntries(SLOTS.map((slot, n) => [slot, `s${n}s`])),
  mode: "644",
  "deep/two.bin": "",
};

function filesOf(state: State): Record<string, string> {
  const files: Record<string, string> = {};
  for (const [file, end] of Object.entries(TEXTS))
    files[file] = range(5)
      .map((line) => `${state[`${file}#${line}`]}${end}--${line}${end}`)
      .join("");
  for (const file of ["one.bin", "deep/two.bin"]) if (state[file]) files[file] = `\0${state[file]}`;
  if (state.bulk) for (const n of range(BULK)) files[`bulk/${n}`] = `${state.bulk} ${n}\n`;
  return files;
}

function isOnDisk(ws: Workspace, state: State): boolean {
  const found = Object.entries(snapshot(ws.cwd)).filter(
    ([name, text]) => text.startsWith("100") && name !== "/README.md",
  );
  const wanted = Object.entries(filesOf(state)).map(([name, text]) => [
    Buffer.from(`/${name}`).toString("latin1"),
    `100${name === "a.txt" ? state.mode : "644"} ${text}`,
  ]);
  // The user's mask decides what a group may do with a new file.
  const masked = found.map(([name, text]) => [
    name,
    name === "/a.txt" && state.mode === "755" ? text : text.replace(/^1006../, "100644"),
  ]);
  return JSON.stringify(masked.sort()) === JSON.stringify(wanted.sort());
}

function commandFor(slot: string, from: string, to: string): string {
  if (slot === "mode") return `chmod ${to} a.txt`;
  if (slot.includes("#")) return `f='${slot.split("#")[0]}'; sed 's/${from}/${to}/' "$f" > t; cat t > "$f"; rm t`;
  if (!to) return `rm -rf ${slot}`;
  if (slot !== "bulk") return `mkdir -p "$(dirname ${slot})"; printf '\\000${to}' > ${slot}`;
  return `mkdir -p bulk; for n in $(seq 0 ${BULK - 1}); do echo ${to} $n > bulk/$n; done`;
}

interface Edit {
  slot: string;
  from: string;
  to: string;
  prompt?: number;
  agent?: string;
  isUndone?: boolean;
}

/** What taking back these edits leads to. Undefined on an overlap. */
function without(state: State, edits: readonly Edit[]): State | undefined {
  const chains: Edit[] = [];
  for (const edit of edits) {
    const last = chains.findLast(({ slot }) => slot === edit.slot);
    if (last?.to === edit.from) last.to = edit.to;
    else chains.push({ ...edit });
  }
  const next = { ...state };
  for (const { slot, from, to } of chains.reverse()) {
    if (next[slot] === to) next[slot] = from;
    else if (next[slot] !== from && from !== to) return undefined;
  }
  return next;
}

class Story {
  readonly ws = workspace(filesOf(START));
  readonly log: string[] = [];
  state = { ...START };
  readonly #dice: Dice;
  readonly #script: Record<string, (string | Reply)[]> = {};
  readonly #edits: Edit[] = [];
  readonly #undos: { edits: Edit[]; effect: Edit[] }[] = [];
  #serial = 0;
  #prompts = 0;

  constructor(dice: Dice) {
    this.#dice = dice;
  }

  async begin(): Promise<void> {
    await this.ws.model(this.#script);
    await this.prompt();
  }

  #draw(slots: readonly string[] = SLOTS): Edit {
    const slot = this.#dice.pick(slots) ?? "";
    const from = this.state[slot] ?? "";
    const isGone = !slot.includes("#") && from !== "" && this.#dice.chance(0.3);
    const to = slot === "mode" ? (from === "644" ? "755" : "644") : isGone ? "" : `v${this.#serial++}v`;
    this.state[slot] = to;
    return { slot, from, to };
  }

  person(slots?: readonly string[]): void {
    const earlier = filesOf(this.state);
    const { slot } = this.#draw(slots);
    const later = filesOf(this.state);
    this.log.push(`person ${slot}`);
    for (const name of Object.keys(earlier)) if (!later[name]) rmSync(this.ws.path(name));
    for (const [name, text] of Object.entries(later)) if (earlier[name] !== text) this.ws.write(name, text);
    chmodSync(this.ws.path("a.txt"), Number.parseInt(this.state.mode ?? "", 8));
  }

  /** An agent's calls for one edit. With `byTool` they can run beside another agent's. */
  #calls(agent: string, slots?: readonly string[], byTool = this.#dice.chance(0.5), suffix = ""): Reply[] {
    const edit = { ...this.#draw(slots), agent, prompt: this.#prompts };
    const { slot, from, to } = edit;
    this.#edits.push(edit);
    this.log.push(`${agent} ${slot} ${from}>${to}`);
    const file_path = slot.split("#")[0];
    if (!byTool || !slot.includes("#")) return [bash(opaque(commandFor(slot, from, to) + suffix))];
    return [call("Read", { file_path }), call("Edit", { file_path, old_string: from, new_string: to })];
  }

  async prompt(): Promise<void> {
    const n = ++this.#prompts;
    const [root, a, b, c] = [`p${n}`, `a${n}`, `b${n}`, `c${n}`];
    const some = (agent: string): Reply[] => range(this.#dice.between(1, 2)).flatMap(() => this.#calls(agent));
    const spawn = (name: string): Reply => delegate(name, { name });
    const steps = [...some(root), spawn(a), together(spawn(b), spawn(c))];
    const isKilled = this.#dice.chance(0.4);
    this.#script[a] = some(a);
    this.#script[b] = this.#calls(b, LINES.slice(0, 5), true);
    this.#script[c] = this.#calls(c, LINES.slice(5), true);
    this.#script[root] = [
      ...steps,
      ...this.#calls(root, SLOTS, false, isKilled ? `; sleep 0.05; touch ~/${n}; sleep 60` : ""),
    ];
    const args = [...BYPASS.args, n === 1 ? "--session-id" : "--resume", SESSION];
    const { child, done } = this.ws.start(this.ws.headless({ prompt: `[[${root}]] go`, args }));
    if (isKilled) {
      this.log.push("killed in a command");
      await until(() => this.ws.has(`~/${n}`), "the last command");
      child.kill("SIGKILL");
      await until(() => this.ws.has(`~/.covey/checkpoints/${SESSION}/live/died`), "the mark of the kill");
    }
    const { code, stderr } = await done;
    expect(code, stderr).toBe(isKilled ? null : 0);
    // The session takes stock when it is next opened. Until then, an edit in the same folder would be in doubt.
    if (isKilled) await this.ws.covey("sessions", "diff", SESSION);
  }

  async undo(): Promise<void> {
    const standing = this.#edits.filter(({ isUndone }) => !isUndone);
    const agent = this.#dice.chance(0.5)
      ? this.#dice.pick(standing.filter((edit) => edit.agent?.[0] !== "p"))?.agent
      : undefined;
    const prompts = range(this.#prompts).map((back) =>
      standing.filter(({ prompt }) => prompt === this.#prompts - back),
    );
    const changes = (edits: Edit[]): boolean =>
      JSON.stringify(without(this.state, edits)) !== JSON.stringify(this.state);
    const edits = (agent ? [standing.filter((edit) => edit.agent === agent)] : prompts).find(changes);
    // Whether an empty folder is left to take back is more than the model knows.
    if (!edits || (!agent && edits !== prompts.find(({ length }) => length > 0))) return;
    const effect = await this.#attempt(["undo", SESSION, ...(agent ? ["--agent", agent] : [])], edits);
    if (!effect) return;
    for (const edit of edits) edit.isUndone = true;
    this.#undos.push({ edits, effect });
  }

  async redo(): Promise<void> {
    const last = this.#undos.at(-1);
    if (!last || !(await this.#attempt(["redo", SESSION], last.effect))) return;
    for (const edit of last.edits) edit.isUndone = false;
    this.#undos.pop();
  }

  /** Gives what it did, if it happened. */
  async #attempt(args: string[], edits: Edit[]): Promise<Edit[] | undefined> {
    const { ws, state } = this;
    const next = without(state, edits);
    const effect = Object.entries(next ?? {}).flatMap(([slot, to]) =>
      state[slot] === to ? [] : { slot, from: state[slot] ?? "", to },
    );
    this.log.push(`${args.join(" ")}${next ? "" : ", refused"}`);
    const { child, done } = ws.start(["sessions", ...args]);
    if (effect.length > 0 && this.#dice.chance(0.6)) {
      const pending = `~/.covey/checkpoints/${SESSION}/pending.json`;
      while (child.exitCode === null && !ws.has(pending)) await sleep(0);
      await sleep(this.#dice.between(0, 25));
      child.kill("SIGKILL");
    }
    const { code, signal, stdout, stderr } = await done;
    if (signal) {
      this.log.push(
        `killed with ${isOnDisk(ws, state) ? "none" : next && isOnDisk(ws, next) ? "all" : "a part"} written`,
      );
      await ws.covey("sessions", "undo", SESSION, "--dry-run");
      if (isOnDisk(ws, state)) return undefined;
    } else expect(code, `${stdout}${stderr}${this.log.join("\n")}`).toBe(next ? 0 : 1);
    this.state = next ?? state;
    return next && effect;
  }
}

test.each(SEEDS)(
  "random edits by agents and a person, with undo, redo and kills, lose no byte (seed %i)",
  async (seed) => {
    const dice = new Dice(seed);
    const story = new Story(dice);
    await story.begin();
    for (const _ of range(STEPS)) {
      await story[dice.pick(["prompt", "person", "person", "undo", "undo", "undo", "redo", "redo"] as const)]();
      expect(isOnDisk(story.ws, story.state), story.log.join("\n")).toBe(true);
    }
    if (process.env.UNDO_RUNS) console.log(story.log.filter((line) => /^(killed|undo|redo)/.test(line)).join("\n"));
  },
  300_000,
);
