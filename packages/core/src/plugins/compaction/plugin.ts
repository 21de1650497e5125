import {
  CONTEXT,
  type ContextService,
  CoveyError,
  definePlugin,
  type Host,
  modelName,
  type Plugin,
} from "@covey/contracts";
import { type Compactions, compaction } from "./compaction.js";
import { sumUp } from "./shrink.js";
import { contextUsage } from "./usage.js";

export function compactionPlugin(): Plugin {
  return definePlugin({
    name: "covey:compaction",
    required: true,
    setup(host) {
      const shared: Compactions = { learnedWindows: new Map() };
      host.provide(CONTEXT, contextService(host, shared));
      return { middleware: [compaction(shared)] };
    },
  });
}

function contextService(host: Host, shared: Compactions): ContextService {
  const usage: ContextService["usage"] = () =>
    contextUsage(
      host,
      (info) => shared.learnedWindows.get(modelName(host.root.state.spec.model)) ?? info.contextWindow,
    );
  return {
    usage,
    async compact({ focus, signal }) {
      if (host.root.active)
        throw new CoveyError("The agent is at work. Wait for its answer, or interrupt it.", { code: "usage" });
      if (shared.asked) throw new CoveyError("The conversation is being compacted already.", { code: "usage" });
      const work = usage().then(({ compactsAt }) => sumUp({ agent: host.root, host, signal }, compactsAt, focus));
      shared.asked = work.catch(() => {});
      return work.finally(() => {
        shared.asked = undefined;
      });
    },
  };
}
