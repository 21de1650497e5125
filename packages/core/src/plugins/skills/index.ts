export { skillsPlugin } from "./plugin.js";
