import { createHash } from "node:crypto";
import { join, resolve } from "node:path";
import type { AgentSummary, SessionInfo, Store } from "@covey/contracts";
import { apiMessage, plural, userMessage } from "@covey/internal";
import { readOverview, type TranscriptItem, transcriptOf } from "@covey/services";
import type { Cli } from "../../cli.js";
import { writeOutput } from "./write.js";

export async function exportSession(
  cli: Cli,
  store: Store,
  session: SessionInfo,
  options: { folder: string; json?: boolean },
): Promise<void> {
  const folder = resolve(cli.cwd, options.folder);
  const files: string[] = [];
  const write = (name: string, pieces: Iterable<string>): Promise<void> => {
    files.push(name);
    return writeOutput(join(folder, name), pieces);
  };

  const { agents } = await readOverview(store, session);
  for (const agent of agents) {
    const records = await store.read(session.id, agent.id);
    const created = records[0]?.entry;
    const cwd = created?.type === "created" ? created.spec.cwd : session.cwd;
    const name = encodeURIComponent(agent.parentId === null ? session.id : `agent-${agent.id}`);
    await write(`${name}.jsonl`, linesOf(transcriptOf(records), { sessionId: session.id, cwd, agent }));
    if (agent.parentId !== null) await write(`${name}.meta.json`, [`${JSON.stringify(metaOf(agent), null, 2)}\n`]);
  }
  if (options.json) cli.printJson({ session_id: session.id, folder, files }, 2);
  else cli.print(`Wrote ${plural(agents.length, "transcript")} to ${folder}`);
}

function metaOf({
  id,
  parentId,
  type,
  description,
  name,
  callId,
  depth,
  model,
  status,
  receipt,
}: AgentSummary): object {
  const links = { agentId: id, parentAgentId: depth > 1 ? parentId : null, toolUseId: callId ?? null };
  return { agentType: type, description, name, ...links, spawnDepth: depth, model, status, receipt };
}

/** Each line names the one before it in its conversation, so after a rewind the lines form a tree. */
function* linesOf(
  items: readonly TranscriptItem[],
  { sessionId, cwd, agent }: { sessionId: string; cwd: string; agent: AgentSummary },
): Generator<string> {
  const isSidechain = agent.parentId !== null;
  let chain: { seq: number; uuid: string }[] = [];
  for (const [index, { seq, at, entry, standing }] of items.entries()) {
    if (entry.type === "rewound") chain = chain.filter((link) => link.seq < entry.to);
    const isMail = entry.type === "mail";
    const message = isMail ? userMessage(entry.mail.content) : apiMessage({ agentId: agent.id, seq, entry });
    if (!message || standing === "waiting") continue;
    const uuid = uuidOf(`${sessionId}/${agent.id}/${index}`);
    const line = {
      parentUuid: chain.at(-1)?.uuid ?? null,
      isSidechain,
      userType: "external",
      cwd,
      sessionId,
      ...(isSidechain && { agentId: agent.id }),
      type: message.role,
      ...(isMail && entry.mail.kind !== "prompt" && { isMeta: true }),
      message,
      uuid,
      timestamp: new Date(at).toISOString(),
    };
    yield `${JSON.stringify(line)}\n`;
    chain.push({ seq, uuid });
  }
}

/** A UUID (version 8) that is the same in every export. */
function uuidOf(name: string): string {
  const hex = createHash("sha256").update(name).digest("hex");
  return hex.replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, "$1-$2-8$3-8$4-$5");
}
