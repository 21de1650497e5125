export { batchSession, earlierBatch } from "./batch-session.js";
export { type ItemSource, readItems } from "./items.js";
export type { BatchItem } from "./parse-items.js";
export { type BatchOptions, type BatchProgress, type BatchRow, type BatchTask, runBatch } from "./run-batch.js";
export { readSchema } from "./schema.js";
export { subjectFor } from "./template.js";
