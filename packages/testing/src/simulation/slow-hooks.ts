import { definePlugin, type Plugin } from "@covey/contracts";
import type { Life } from "./life.js";
import type { World } from "./world.js";

/** Middleware that takes time, as hooks do. It opens the gaps in which mail, stops and crashes are hardest to handle. */
export function slowHooks({ dice }: World, life: Life): Plugin {
  async function dawdle(): Promise<void> {
    const ms = dice.pick([0, 0, 5, 60]);
    if (ms > 0) await life.sleep(ms);
  }

  async function around<Input, Output>(input: Input, next: (input: Input) => Promise<Output>): Promise<Output> {
    await dawdle();
    const output = await next(input);
    await dawdle();
    return output;
  }

  return definePlugin({
    name: "slow-hooks",
    middleware: [{ name: "slow hooks", prepare: dawdle, run: around, tool: around }],
  });
}
