export type { CliOptions } from "./cli.js";
export { runCli } from "./run-cli.js";
