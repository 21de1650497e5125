import { type Agent, CoveyError, type Host, LANDING, type LandingRow } from "@covey/contracts";
import { LANDED, type Step } from "../notes.js";
import type { RequestOf } from "../sandbox/messages.js";

export type Answered = NonNullable<Step["child"]>;

/** `land(labels, {check})`. `answered` has the children whose answers the script has had. */
export async function land(
  host: Host,
  { labels, check }: RequestOf<"land">,
  answered: readonly Answered[],
  call: { agent: Agent; key: string; signal: AbortSignal; onProgress(text: string): void },
): Promise<unknown> {
  const landing = host.use(LANDING);
  if (!landing) throw new CoveyError("land(): this Covey cannot land changes.");
  if (check && typeof check !== "string") throw new CoveyError("land(): check must be a command, as text.");
  const named = [...new Set(labels.map(String))].map((label) => {
    const children = answered.filter((child) => child.label === label);
    if (children.length === 0)
      throw new CoveyError(`land(): no agent with the label ${JSON.stringify(label)} has ended. Await it first.`);
    return { label, ids: children.flatMap(({ id, failure }) => (failure === undefined ? id : [])) };
  });
  const children = named.flatMap(({ ids }) => ids);
  const report =
    children.length > 0
      ? await landing.land({ ...call, children, check: typeof check === "string" ? check : undefined })
      : { landed: [], left: [], warnings: [] };
  LANDED.set(call.agent, call.key);
  const rowOf = ({ id, state, reason, files, output }: LandingRow): object => {
    const label = named.find(({ ids }) => ids.includes(id))?.label;
    return { label, state, reason, files: files.map(({ path }) => path), output };
  };
  const failed = named.flatMap(({ label, ids }) =>
    ids.length === 0 ? { label, state: "failed", reason: "Its agent did not complete.", files: [] } : [],
  );
  return { landed: report.landed.map(rowOf), left: [...report.left.map(rowOf), ...failed], warnings: report.warnings };
}
