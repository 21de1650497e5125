export type { ChatOptions } from "./chat/options.js";
export type { TerminalOptions } from "./terminal/terminal.js";
export { type Farewell, TerminalUi } from "./terminal-ui.js";
