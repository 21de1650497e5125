export { programsPlugin } from "./plugin.js";
