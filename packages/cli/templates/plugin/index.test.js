import assert from "node:assert/strict";
import { test } from "node:test";
import { call, delegate, testCovey } from "@covey/testing";
import plugin from "./index.js";

test("the editor counts words, and its parent gets its answer", async (t) => {
  // A real session with a scripted model: each list holds one agent's replies, in order.
  const covey = await testCovey({
    plugins: [plugin],
    script: {
      root: [delegate("editor", { subagent_type: "my-plugin:editor" })],
      editor: [call("my_plugin_count_words", { text: "Less is more." }), "Less is more."],
    },
  });
  t.after(() => covey.close());

  await covey.run();

  assert.equal(covey.model.resultsOf("editor")[0].text, "3");
  assert.match(covey.model.resultsOf("root")[0].text, /^Less is more\./);
});
