import { limitHeapGrowth } from "./heap.js";
import { runCli } from "./run-cli.js";

limitHeapGrowth();
await runCli({ detachable: true });
