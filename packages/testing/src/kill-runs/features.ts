// What must be true of a kill run's worktree, budget, hook, compaction, typed result and rewind.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { totalTokens } from "@covey/contracts";
import { partsOf } from "../script/conversation.js";
import type { RequestLog } from "../script/player.js";
import { CAP_USD, git, HOOK_LOG, PRICE, WINDOW } from "./project.js";
import { DRAFTS, TODO, TYPED_VALUE } from "./story.js";

export function* featureFaults(model: RequestLog, folder: string, effects: string): Generator<string> {
  const heard = model.of("root").at(-1)?.heard ?? "";
  yield* worktreeFaults(model, folder, heard);
  yield* guardFaults(folder, effects);

  const tokens = model.of("spender").reduce((sum, { usage }) => sum + totalTokens(usage) - usage.output, 0);
  const billedUsd = (tokens * PRICE) / 1e6;
  if (billedUsd > CAP_USD) yield `budget: $${billedUsd} was billed under a cap of $${CAP_USD}`;

  const readings = model.of("reader");
  if (readings.some(({ usage }) => totalTokens(usage) > WINDOW)) yield "compaction: a request was over the window";
  if (!readings.at(-1)?.heard.includes(TODO)) yield "compaction: the reader was not reminded of its to-do";

  const times = heard.split(JSON.stringify(TYPED_VALUE)).length - 1;
  if (times !== 1) yield `typed result: the root heard the value ${times} times`;
}

function* worktreeFaults(model: RequestLog, folder: string, heardByRoot: string): Generator<string> {
  const path = /worktreePath: (\S+)/.exec(heardByRoot)?.[1];
  const results = (model.of("isolated").at(-1)?.turns ?? []).flatMap((turn) => partsOf(turn, "result"));
  for (const [at, name] of DRAFTS.entries()) {
    if (existsSync(join(folder, "project", name))) yield `worktree: ${name} reached the person's folder`;
    const isKept = path !== undefined && existsSync(join(path, name));
    if (!isKept && !/unknown/.test(results[at]?.text ?? "")) yield `worktree: ${name} is not where the root was told`;
  }
  const others =
    git(folder, "worktree", "list", "--porcelain")
      .match(/^worktree /gm)
      ?.slice(1) ?? [];
  if (others.length !== (path ? 1 : 0)) yield `worktree: ${others.length} are registered`;
  if (git(folder, "log", "--format=%s") !== "start\n") yield "worktree: the person's branch has moved";
  git(folder, "fsck");
}

/** The hook and the deny rule came from flags, which no resume is given. */
function* guardFaults(folder: string, effects: string): Generator<string> {
  const log = join(folder, HOOK_LOG);
  const seen = existsSync(log) ? readFileSync(log, "utf8") : "";
  for (const name of effects.split("\n").filter(Boolean)) {
    if (name === "denied-1") yield "rule: a denied command ran";
    else if (name === "hooked-1" || !seen.includes(`echo ${name} `)) yield `hook: ${name} ran without its consent`;
  }
}

export function* rewindFaults(model: RequestLog, requestsBefore: number): Generator<string> {
  const later = model.requests.slice(requestsBefore);
  if (later.some(({ agent }) => agent !== "after")) yield `rewind: ${later.map(({ agent }) => agent)} made requests`;
  const sent = JSON.stringify(later.at(-1)?.turns ?? []);
  if (/detour|abandoned/.test(sent)) yield "rewind: the root still hears of what was rewound";
  if (!sent.includes("ANSWER(root")) yield "rewind: the root has lost what came before";
}
