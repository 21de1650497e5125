export { type AcpOptions, serveAcp } from "./server/server.js";
