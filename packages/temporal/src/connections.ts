import type { PoolOptions } from "@covey/core";
import { type Codec, loadCodec } from "./codec.js";
import { connect, type Server } from "./server.js";
import type { PostgresStorage } from "./storage/postgres-storage.js";

/** What a parent or a worker has of the pool, by its own settings. */
export interface Connections {
  server: Server;
  codec: Codec;
  postgres: PostgresStorage | undefined;
  close(): Promise<void>;
}

/** Throws, saying what to do, if a setting cannot be followed. */
export async function openConnections(options: PoolOptions): Promise<Connections> {
  const codec = await loadCodec(options);
  const server = await connect(options);
  const variable = options.settings.storageUrlEnv;
  try {
    const postgres = variable
      ? await (await import("./storage/postgres-storage.js")).PostgresStorage.open(variable, options.env[variable])
      : undefined;
    const close = async (): Promise<void> => void (await Promise.all([server.connection.close(), postgres?.close()]));
    return { server, codec, postgres, close };
  } catch (error) {
    await server.connection.close();
    throw error;
  }
}
