export { connectPool } from "./pool.js";
export { runWorker } from "./worker.js";
