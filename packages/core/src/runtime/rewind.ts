import { CoveyError, type LogRecord, type Mail, textOf } from "@covey/contracts";
import { Inbox } from "@covey/internal";
import { DRIVER_ANSWER } from "./drivers.js";
import type { Runtime } from "./runtime.js";
import { ABANDONED } from "./tasks/notes.js";

const RESENT = ":resent:";

interface RewindPoint {
  seq: number;
  at: number;
  text: string;
}

export async function rewindPoints({ root, tree }: Runtime): Promise<RewindPoint[]> {
  const points: RewindPoint[] = [];
  const inbox = new Inbox();
  for (const record of await tree.read(root.id)) {
    const prompts = inbox.apply(record).filter(({ entry }) => entry.mail.kind === "prompt");
    const text = prompts.map(({ entry }) => textOf(entry.mail.content)).join("\n");
    if (root.state.rewindPoints.has(record.seq)) points.push({ seq: record.seq, at: record.at, text });
  }
  return points;
}

export function assertRewindPoint({ root }: Runtime, to: number): void {
  if (!root.state.rewindPoints.has(to))
    throw new CoveyError(`${to} is not a point that this session can be rewound to.`);
}

/** The tree must be paused, or the notices of what is stopped here would wake the root. */
export async function rewind(runtime: Runtime, to: number): Promise<void> {
  const { root, tree } = runtime;
  assertRewindPoint(runtime, to);
  const reason = "The conversation was rewound.";
  const before = (await tree.read(root.id)).filter(({ seq }) => seq < to);
  tree.halted.throwIfAborted();
  const keptCalls = new Set(before.flatMap(callIds));
  const keptJobs = new Set(before.flatMap(({ entry }) => (entry.type === "job" ? [entry.job.id] : [])));
  const time = before.at(-1)?.at ?? 0;
  // A slash command starts its child with no call, just before its prompt is taken in.
  const lastHeard = before.findLast(({ entry }) => entry.type === "delivered")?.at ?? -1;
  const abandoned = root.children.filter(
    ({ state: { spec, createdAt } }) =>
      !spec.detached &&
      (spec.callId === undefined ? createdAt > lastHeard : !keptCalls.has(spec.callId) || createdAt > time),
  );
  const abandonedJobs = [...root.state.jobs.keys()].filter((id) => !keptJobs.has(id));
  await Promise.all([root.stop(reason, abandoned), ...abandonedJobs.map((id) => runtime.stopJob(root, id))]);

  const isKept = ({ from = "" }: Mail): boolean => {
    const child = tree.agents.get(from);
    return child ? !abandoned.includes(child) : keptJobs.has(from);
  };
  const mail = [...unheardAt(await tree.read(root.id), to), ...root.state.inbox.values()];
  // An earlier rewind may have sent the same mail under a longer id.
  const owed = new Map(mail.filter(isKept).map((each) => [each.id.split(RESENT)[0], each]));
  for (const child of abandoned) ABANDONED.set(child, true);
  root.append({ type: "rewound", to });
  // The next prompt starts where the conversation now ends. No run has the number -1, so the answer is not used again.
  const answered = DRIVER_ANSWER.get(root);
  if (answered) DRIVER_ANSWER.set(root, { ...answered, run: -1, messages: root.messages.length });
  // What older work said is part of the branch that is kept, so the root must hear it again.
  for (const [id, each] of owed) root.post({ ...each, id: `${id}${RESENT}${root.state.seq}`, quiet: true });
  await tree.durable;
}

function callIds({ entry }: LogRecord): string[] {
  return entry.type === "reply" ? entry.parts.flatMap((part) => (part.type === "call" ? [part.id] : [])) : [];
}

/** The mail that the conversation, as it was before the entry `seq`, had not taken in. */
function unheardAt(records: readonly LogRecord[], seq: number): Mail[] {
  const waiting = new Inbox(records.filter((record) => record.seq < seq)).unread;
  const later = records.filter((record) => record.seq >= seq);
  return [...waiting, ...later].flatMap(({ entry }) => (entry.type === "mail" ? [entry.mail] : []));
}
