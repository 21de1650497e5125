export type { PostgresOptions } from "./options.js";
export { createPostgresStore } from "./postgres-store.js";
