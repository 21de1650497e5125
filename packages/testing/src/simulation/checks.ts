// What must be true when a simulated session has ended. The checks on writes, approvals and the concurrency limit
// that can be made as things happen are made there, in tools.ts and life.ts.
import { textOf } from "@covey/contracts";
import type { RequestLog } from "../script/player.js";
import { INJECTED } from "./actor.js";
import { featureFindings } from "./feature-checks.js";
import { answersIn, History, type Times } from "./history.js";
import { FROM_CODE, ROOT } from "./plan.js";
import type { Findings, Violation, World } from "./world.js";

export function checkHistory(world: World, model: RequestLog): void {
  for (const reason of model.refused) world.violate("requests are legal", reason);
  const agents = [...world.ids].map(([marker, id]) => new History(world, model, marker, id));
  for (const agent of agents) {
    const parent = agents.find(({ id }) => id === agent.parentId);
    // The root hears no more of a child that was rewound away.
    const listener = parent?.marker === ROOT && world.plan.abandoned.has(agent.marker) ? undefined : parent;
    const findings = [
      ...(listener ? results(agent, listener) : []),
      ...messages(agent, listener, agents, world),
      ...steps(agent, world),
      ...writes(agent, world),
      ...jobs(agent),
      ...failures(agent),
    ];
    for (const [check, message] of findings) world.violate(check, message);
    tally(agent, parent, world);
  }
  for (const finding of featureFindings(agents, model, world)) world.violate(...finding);
}

/** Once exactly; or not at all, for an agent that was cut short. */
function* once(check: Violation["check"], what: string, to: History, times: Times): Findings {
  // A typed result ends a run at once, unless a message is waiting.
  const mustHear = to.completed && (what.startsWith("MESSAGE") || !("value" in (to.outcomes.at(-1) ?? {})));
  const isLost = mustHear && times.unasked + times.lookedUp === 0;
  if (times.unasked > 1 || isLost) yield [check, `${what} reached ${to.marker} ${times.unasked} times`];
}

function* results(child: History, parent: History): Findings {
  const { marker, outcomes } = child;
  if (outcomes.length === 0) yield ["everything ends", `${marker} never ended`];
  const notices = parent.mail.filter(({ kind, from }) => kind === "notice" && from === child.id);
  // An errand's result goes to the code that asked for it.
  if (notices.length !== (marker === FROM_CODE ? 0 : outcomes.length)) {
    yield [
      "results arrive once",
      `${marker} ended ${outcomes.length} times, and ${parent.marker} got ${notices.length} notices`,
    ];
  }
  if (marker === FROM_CODE) return;
  for (const notice of notices) {
    const times = parent.timesTaken(notice);
    // To stop what lies below a child that has ended does not start it again: the notice waits in its inbox.
    const mayWait = notice.quiet && notice.outcome?.status === "stopped" && parent.marker !== ROOT;
    if (!mayWait || times.unasked > 0) yield* once("results arrive once", `a notice of ${marker}`, parent, times);
  }
  for (const { outcome, entries } of child.runs) {
    if (outcome.status !== "completed") continue;
    // A late message or a stop hook makes a child answer again, and its parent must get each answer.
    const said = entries.flatMap((entry) => {
      if (entry.type === "reply") return entry.parts.map((part) => (part.type === "text" ? part.text : ""));
      return entry.type === "result" && entry.ends ? JSON.stringify(entry.ends) : [];
    });
    const answers = answersIn(said.join());
    const given = answersIn([...(outcome.warnings ?? []), outcome.text].join());
    if (answers.length === 0 || given.join() !== answers.join())
      yield ["results arrive once", `${marker} answered [${answers}], and completed with [${given}]`];
    for (const answer of given) yield* once("results arrive once", answer, parent, parent.timesHeard(answer));
  }
}

function* messages(agent: History, parent: History | undefined, agents: readonly History[], world: World): Findings {
  const sent = [...world.accepted].flatMap(([token, id]) => (id === agent.id ? [{ token, to: agent }] : []));
  for (const { call, results } of agent.calls) {
    const to = call.name === "RespondToCoordinator" ? parent : agents.find(({ marker }) => marker === call.input.to);
    if (to && results[0]?.isError === false) sent.push({ token: String(call.input.message), to });
  }
  for (const { token, to } of sent) {
    const stored = to.mail.filter(({ content }) => textOf(content).includes(token)).length;
    if (stored !== 1) yield ["messages arrive once", `${token} was put in the inbox of ${to.marker} ${stored} times`];
    yield* once("messages arrive once", token, to, to.timesHeard(token));
    world.count("messages");
  }
}

function* steps(agent: History, world: World): Findings {
  const places = agent.all("reply").map(({ parts }) => parts.find((part) => part.type === "reasoning")?.text);
  const isDriven = world.plan.traits.get(agent.marker)?.kind === "driven";
  if (!isDriven && places.some((place, step) => place !== `${agent.marker}.${step}`)) {
    yield ["steps are taken once", `the replies of ${agent.marker} are ${places.join(", ")}`];
  }
  for (const { call, results } of agent.calls) {
    if (results.length !== 1)
      yield ["steps are taken once", `a call of ${call.name} by ${agent.marker} has ${results.length} results`];
  }
}

function* writes(agent: History, world: World): Findings {
  for (const { call, results } of agent.calls) {
    const token = String(call.input.token);
    if (call.name === "Change" && results[0]?.isError === false && !world.effects.has(token)) {
      yield ["writes run once", `${token} was reported as done, and never ran`];
    }
    const asked = agent.all("asked").filter(({ request }) => request.callId === call.id).length;
    if (asked > 1) yield ["approvals bind", `the person was asked about ${token} ${asked} times`];
  }
}

function* jobs(agent: History): Findings {
  for (const { job } of agent.all("job")) {
    const notices = agent.mail.filter(({ from }) => from === job.id);
    if (notices.length !== 1) yield ["results arrive once", `a job of ${agent.marker} gave ${notices.length} notices`];
    for (const notice of notices) yield* once("results arrive once", "a job's notice", agent, agent.timesTaken(notice));
  }
}

function* failures({ marker, outcomes }: History): Findings {
  for (const { status, cause } of outcomes) {
    const isInjected = cause?.message.includes(INJECTED) || cause?.code === "idle";
    if (status === "failed" && !isInjected)
      yield ["nothing else fails", `${marker} failed: ${cause?.code}: ${cause?.message}`];
  }
}

/** Counts what happened, to show that the seeds reach the cases that the checks are about. */
function tally(agent: History, parent: History | undefined, world: World): void {
  for (const { content } of agent.all("result")) {
    if (textOf(content).includes("outcome is unknown")) world.count("writes of unknown outcome");
  }
  for (const _ of agent.all("job")) world.count("jobs");
  for (const { summary } of agent.all("compacted")) world.count(summary ? "compactions with a summary" : "compactions");
  if (!parent) return;
  if (agent.marker === FROM_CODE) world.count("children that code asked for");
  world.count("children");
  if (parent.parentId !== null) world.count("children that are nested");
  if (agent.all("created")[0]?.forkAt !== undefined) world.count("children that are forks");
  if (agent.outcomes.length > 1) world.count("children that ran again");
  for (const { status, cause, text } of agent.outcomes) {
    world.count(`results ${status}`);
    if (cause?.code === "max_budget") world.count("results that the budget cut short");
    if (answersIn(text).length > 1) world.count("results with several answers");
  }
}
