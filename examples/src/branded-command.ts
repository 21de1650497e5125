#!/usr/bin/env node
// `acme`: all of Covey's command under another name, with code review built in, and a handbook in place of the web.
import { runCli } from "@covey/cli";
import type { Web } from "@covey/contracts";
import codeReview from "@covey/plugins-example";

const HANDBOOK = new Map([["https://handbook.example/releases", "Releases go out on Tuesdays, after a review."]]);

const handbook: Web = {
  async request({ url, maxBytes, signal }) {
    signal.throwIfAborted();
    const page = HANDBOOK.get(url);
    const body = Buffer.from(page ?? `Only these pages can be read: ${[...HANDBOOK.keys()].join(", ")}`);
    return {
      status: page ? 200 : 404,
      headers: { "content-type": "text/plain" },
      body: body.subarray(0, maxBytes),
      truncated: body.length > maxBytes,
    };
  },
};

await runCli({
  name: "acme",
  version: "1.0.0",
  plugins: [codeReview()],
  ports: { web: handbook },
  settings: { permissions: { allow: ["WebFetch(domain:handbook.example)"] } },
});
