// The work that a kill run does, and what must be true of it afterwards.
import type { Dice } from "../ports/random.js";
import { partsOf } from "../script/conversation.js";
import type { RequestLog } from "../script/player.js";
import { bash, call, delegate, together } from "../script/replies.js";
import type { Reply, Script, ScriptedRequest } from "../script/script.js";
import { CHAPTERS } from "./project.js";

export const EFFECTS_FILE = "effects.log";
/** About how many requests a run makes. */
export const REQUESTS = 42;
export const DRAFTS = ["first-draft.txt", "second-draft.txt"];
export const TODO = "TODO(read it all)";
export const TYPED_VALUE = { answer: "VALUE(typed)" };
/** Far more calls than its cap pays for. */
const SPENDER_CALLS = 20;
const MESSAGE = "MESSAGE(one more thing)";
const REPORT = "REPORT(half-way)";
const PARENTS = {
  nesting: "root",
  nested: "nesting",
  busy: "root",
  behind: "root",
  fork: "root",
  isolated: "root",
  reader: "root",
};
/** With the typed child and the spender, which give no answer in text. */
export const CHILDREN = Object.keys(PARENTS).length + 2;

/** `tag` is a string of digits that every process of the run has in its command line. */
export function story(dice: Dice, tag: string): Script {
  const effect = (name: string): string => `echo ${name} >> ${EFFECTS_FILE}; sleep 0.0${dice.between(1, 9)}${tag}`;
  const steps: Record<string, Reply[]> = {
    root: [
      bash(effect("root-1")),
      together(
        delegate("behind", { run_in_background: true, name: "behind" }),
        delegate("nesting"),
        delegate("busy"),
        delegate("fork", { subagent_type: "fork" }),
        delegate("isolated", { isolation: "worktree" }),
        ...["typed", "spender", "reader"].map((name) => delegate(name, { subagent_type: name })),
      ),
      together(call("SendMessage", { to: "behind", message: MESSAGE }), bash(effect("root-2"))),
      together(bash(effect("hooked-1")), bash(effect("denied-1"))),
    ],
    nesting: [together(bash(effect("nesting-1")), delegate("nested")), bash(effect("nesting-2"))],
    nested: [bash(effect("nested-1")), bash(`sleep 600.${tag} >/dev/null 2>&1 & ${effect("nested-2")}`)],
    busy: [bash(effect("busy-1"), { run_in_background: true }), call("Glob", { pattern: "*" }), bash(effect("busy-2"))],
    behind: [bash(effect("behind-1")), call("RespondToCoordinator", { message: REPORT }), bash(effect("behind-2"))],
    fork: [bash(effect("fork-1"))],
    isolated: DRAFTS.map((name) => call("Write", { file_path: name, content: "A draft.\n" })),
    typed: [call("submit_result", { answer: 7 }), call("submit_result", TYPED_VALUE)],
    spender: Array.from({ length: SPENDER_CALLS }, (_, at) => call("Glob", { pattern: `*.${at}` })),
    reader: [
      call("TodoWrite", { todos: [{ content: TODO, status: "in_progress", activeForm: "Reading" }] }),
      ...CHAPTERS.map((name) => call("Read", { file_path: name })),
    ],
    detour: [delegate("abandoned", { run_in_background: true })],
    abandoned: [{ hang: true }],
  };
  return {
    "*": ({ agent, step }) => ({
      ...(steps[agent]?.[step] ?? { text: answer(agent, step) }),
      thinking: `step ${step}`,
      delayMs: dice.between(0, 60),
    }),
  };
}

function answer(agent: string, step: number): string {
  return `ANSWER(${agent} ${step})`;
}

/** What was lost or repeated, by the requests that the model got and the lines that the commands wrote. */
export function* storyFaults(model: RequestLog, effects: string): Generator<string> {
  yield* model.refused;
  for (const [child, parent] of Object.entries(PARENTS)) {
    const last = model.of(child).at(-1);
    if (last) yield* heardOnce(model, parent, answer(child, last.step));
    else yield `${child} never ran`;
  }
  yield* heardOnce(model, "behind", MESSAGE);
  yield* heardOnce(model, "root", REPORT);
  for (const agent of ["root", "typed", "spender", ...Object.keys(PARENTS)]) {
    const requests = model.of(agent);
    if (requests.some(({ step }, at) => step < (requests[at - 1]?.step ?? 0))) yield `${agent} went back a step`;
    const last = requests.at(-1);
    if (last) yield* effectFaults(last, effects.split("\n"));
  }
}

function* heardOnce(model: RequestLog, agent: string, text: string): Generator<string> {
  const times = (model.of(agent).at(-1)?.heard ?? "").split(text).length - 1;
  if (times !== 1) yield `${agent} heard ${text} ${times} times`;
}

/** Each command ran once; or not at all, if its agent was told that it was cut short. */
function* effectFaults({ agent, turns, heard }: ScriptedRequest, lines: readonly string[]): Generator<string> {
  const results = turns.flatMap((turn) => partsOf(turn, "result"));
  for (const { id, input } of turns.flatMap((turn) => partsOf(turn, "call"))) {
    const name = new RegExp(`echo (${agent}-\\d)`).exec(JSON.stringify(input))?.[1];
    if (!name) continue;
    const times = lines.filter((line) => line === name).length;
    const isUnknown = /unknown/.test(results.find((result) => result.id === id)?.text ?? "");
    const isLostJob = JSON.stringify(input).includes("run_in_background") && /<status>(stopped|failed)/.test(heard);
    if (times > 1 || (times === 0 && !isUnknown && !isLostJob)) yield `the command ${name} ran ${times} times`;
  }
}
