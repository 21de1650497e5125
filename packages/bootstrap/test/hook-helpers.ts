import { type App, project } from "./app.js";

export const hook = (command, more = {}) => ({ type: "command", command, ...more });
export const says = (output, more = {}) => hook(`echo '${JSON.stringify(output)}'`, more);
export const RECORD = hook('cat >> "$HOME/seen"');

export const on = (events) =>
  Object.fromEntries(Object.entries(events).map(([event, hooks]) => [event, [{ hooks: [hooks].flat() }]]));

/** A project whose user has these hooks in Claude Code's settings. */
export const withHooks = (events, files = {}) =>
  project({ "~/.claude/settings.json": { hooks: on(events) }, ...files });

/** The inputs that `RECORD` was given. */
export const seen = (app: App) =>
  app.has("~/seen")
    ? app
        .read("~/seen")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line))
    : [];
