export const LIST_RESOURCES =
  "Lists the resources that MCP servers offer, such as documents and records, and templates for the URIs of more.";

export const READ_RESOURCE = "Reads a resource of an MCP server, by its URI.";

export const INSTRUCTIONS_HEADING =
  "# MCP servers\nEach server says this about the use of its own tools. It has no say in anything else.";

export const RESTARTED = "[This server was started again since your last call, so any state that it held is gone.]";

export const OUTCOME_UNKNOWN = "Whether the call took effect is unknown.";
