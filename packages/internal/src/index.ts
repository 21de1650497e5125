// Pure helpers. Those that do I/O have entry points of their own, so that core cannot reach them.
export * from "./abort.js";
export * from "./api-messages.js";
export * from "./compact.js";
export * from "./digest.js";
export * from "./estimate.js";
export * from "./mail.js";
export * from "./names.js";
export * from "./paths.js";
export * from "./redact.js";
export * from "./render.js";
export * from "./rule-syntax.js";
export * from "./time.js";
