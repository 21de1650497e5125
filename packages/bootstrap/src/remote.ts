import { type Configuration, CoveyError, codeOf, type Plugin } from "@covey/contracts";
import { type PoolOptions, remotePlugin, type Transport } from "@covey/core";
import type { Env, Secrets } from "./secrets.js";

const PACKAGE = "@covey/temporal";

/** Temporal's SDK is larger than all the rest, so it is installed apart and loaded when a child first needs it. */
export function remoteOnUse(secrets: Secrets): Plugin {
  return remotePlugin({
    connect: async ({ configuration }) =>
      (await loadTransport()).connectPool(poolOptions(secrets.env, configuration, secrets)),
  });
}

export function poolOptions(env: Env, configuration: Configuration, secrets: Secrets): PoolOptions {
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
