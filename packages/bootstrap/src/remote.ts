import { CoveyError, codeOf, type Plugin } from "@covey/contracts";
import { type PoolOptions, remotePlugin, type Transport } from "@covey/core";
import type { Late } from "./built-ins.js";
import { saveAllowRules } from "./configuration/index.js";
import type { Env } from "./secrets.js";

const PACKAGE = "@covey/temporal";

/** Temporal's SDK is larger than all the rest, so it is installed apart and loaded when a child first needs it. */
export function remoteOnUse(env: Env, late: () => Late): Plugin {
  return remotePlugin({
    connect: async () => (await loadTransport()).connectPool(poolOptions(env, late())),
    saveAllowRules: (rules) => saveAllowRules(late().configuration, rules),
    secrets: () => late().secrets.values(),
  });
}

export function poolOptions(env: Env, { configuration, secrets }: Late): PoolOptions {
  return {
    settings: configuration.settings.remote ?? {},
    env,
    commandEnv: secrets.envWithout,
    secrets: secrets.values,
  };
}

export async function loadTransport(): Promise<Transport> {
  try {
    return await import(PACKAGE);
  } catch (cause) {
    if (codeOf(cause) !== "ERR_MODULE_NOT_FOUND") throw cause;
    const advice =
      "In Covey's checkout, run `npm run setup && npm run build`; for an installed Covey, see docs/remote.md.";
    throw new CoveyError(`Remote agents need the optional package ${PACKAGE}, which is not installed. ${advice}`, {
      code: "remote",
      cause,
    });
  }
}
