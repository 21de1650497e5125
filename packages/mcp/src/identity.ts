import manifest from "../package.json" with { type: "json" };

/** How Covey introduces itself to the other side of a connection. */
export const IDENTITY = { name: "covey", version: manifest.version };
