// A late turn of a long session must cost about what an early one does, with a hook as without.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { call } from "../packages/testing/dist/index.js";
import { COVEY, inScratch, table } from "./measure.mjs";

const TURNS = 2400;
const SPAN = 400;
const MOST_GROWTH = 2;
const CONDITION = "The call is harmless.";

/** Notes Covey's own CPU time as each turn begins. */
const METER = `
import { writeFileSync } from "node:fs";
const marks = [];
const model = (call, next) => {
  const { user, system } = process.cpuUsage();
  if (call.purpose === "turn" && !call.agent.parent) marks.push((user + system) / 1000);
  return next(call);
};
const close = () => writeFileSync("marks.json", JSON.stringify(marks));
export default { name: "meter", apiVersion: 1, middleware: [{ name: "meter", model }], setup: () => ({ close }) };
`;

export async function longSession() {
  const server = createServer((request, response) => request.resume().on("end", () => response.end("{}")));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const hooks = [
    { type: "command", command: "true" },
    { type: "http", url: `http://127.0.0.1:${server.address().port}/` },
    { type: "prompt", prompt: CONDITION },
    { type: "agent", prompt: CONDITION },
  ];
  try {
    const rows = [await turns("no hook", {})];
    for (const hook of hooks)
      rows.push(await turns(`a hook of type ${hook.type} on every call`, { PreToolUse: [{ hooks: [hook] }] }));
    return table(["", "CPU in all", `a turn, of turns ${SPAN} to ${2 * SPAN}`, `a turn, of the last ${SPAN}`], rows);
  } finally {
    server.close();
  }
}

function turns(label, hooks) {
  let turn = 0;
  const script = {
    "*"({ heard }) {
      if (heard.includes(CONDITION)) return '{"ok": true}';
      return ++turn < TURNS ? call("Read", { file_path: "lines.txt", offset: turn, limit: 20 }) : "Done.";
    },
  };
  // Compaction holds the request at one size, so what grows is the log alone.
  const settings = { hooks, providers: { openai: { models: { "gpt-4.1": { contextWindow: 40_000 } } } } };
  return inScratch({ script, settings }, async ({ cwd, measure }) => {
    writeFileSync(join(cwd, "lines.txt"), "A line of the file.\n".repeat(TURNS + 20));
    writeFileSync(join(cwd, "meter.mjs"), METER);
    mkdirSync(join(cwd, ".covey-plugin"));
    writeFileSync(join(cwd, ".covey-plugin", "plugin.json"), JSON.stringify({ name: "meter", main: "meter.mjs" }));
    const { cpuS } = await measure([COVEY, "-p", "[[root]] go", "--model", "openai/gpt-4.1", "--plugin-dir", "."]);
    const marks = JSON.parse(readFileSync(join(cwd, "marks.json"), "utf8"));
    assert.ok(marks.length > 0.95 * TURNS, `It took only ${marks.length} turns.`);
    const [early, late] = [(marks[2 * SPAN] - marks[SPAN]) / SPAN, (marks.at(-1) - marks.at(-1 - SPAN)) / SPAN];
    const row = [label, `${cpuS.toFixed(1)} s`, `${early.toFixed(1)} ms`, `${late.toFixed(1)} ms`];
    assert.ok(
      late <= MOST_GROWTH * early,
      `A late turn costs over ${MOST_GROWTH} times an early one: ${row.join(", ")}`,
    );
    return row;
  });
}
